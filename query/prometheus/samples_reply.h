#pragma once

#include <deque>
#include <span>
#include <string>

#include "query/output/items.h"
#include "query/prometheus/series_labels.h"

namespace tablesalt {

// A reply of SAMPLES: a prometheus.ReadResponse in one snappy block. Both start with their size, so
// it is made whole before any is sent, but held only compressed. Each item is a part of the block,
// which can be compressed alone because snappy refers back by distance.
class SamplesReply final : public WholeReply {
 public:
  // Throws Error(query_memory) if it is too large.
  SamplesReply(const Reading& reading, std::span<const Selector> queries);

  size_t write(Bytes& out, size_t most, size_t bytes) override;

 private:
  void add_result(const Reading& reading, const Selector& query);
  void add_series(std::string_view labels, std::span<const Sample> samples);
  void compress_pending();

  ThreadPool& helpers_;
  Bytes pending_;
  std::deque<std::string> parts_;
  size_t plain_bytes_ = 0;  // that the parts stand for
  size_t held_bytes_ = 0;
  QueryMemory memory_;
};

}  // namespace tablesalt
