#pragma once

#include <optional>
#include <span>

#include "query/output/items.h"
#include "query/prometheus/series_labels.h"

namespace tablesalt {

// A reply of STREAMED_XOR_CHUNKS. Each item is a frame with one whole series, because Prometheus
// takes only the first series of a frame, and takes each frame for another series.
class ChunksReply final : public WholeReply {
 public:
  // Both must outlive it.
  ChunksReply(const Reading& reading, std::span<const Selector> queries)
      : reading_(reading), queries_(queries) {}

  size_t write(Bytes& out, size_t most, size_t bytes) override;
  void rest() override;

 private:
  void write_frame(Bytes& out, const Series& series);
  void encode_chunks(std::span<const Sample> samples);

  const Reading& reading_;
  std::span<const Selector> queries_;
  size_t query_ = 0;
  std::optional<SeriesScan> scan_;  // of that query
  SeriesLabels labels_;
  Bytes chunk_;
  Bytes chunks_;
};

}  // namespace tablesalt
