#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bench/workload/encoding.h"
#include "bench/workload/event.h"

namespace tablesalt::bench {

constexpr size_t kBatchEvents = 5000;

// The body of one write.
struct Batch {
  std::string body;
  size_t events = 0;
  std::string suffix;  // Of the target: a preset, or parameters.
  bool gzipped = false;
};

struct Tally {
  size_t events = 0;
  size_t values = 0;
};

// Bodies built ahead, so that a timed run only sends.
struct Workload {
  std::vector<Batch> batches;
  Tally stored;  // What a server holds once it has taken them all.
};

// The events of `history` at or after `from`, in order.
Workload build_workload(const History& history, Encoding encoding, Time from = kEpoch);
Workload build_workload(const History& history, const Encoder& encoder, Time from = kEpoch);

// Packs lines, each with its newline, into batches.
std::vector<Batch> pack_lines(std::span<const std::string_view> lines);

// The lines of `text` that are not blank, each with its newline if it has one.
std::vector<std::string_view> split_lines(std::string_view text);

// Every line of every batch.
std::vector<std::string_view> split_lines(std::span<const Batch> batches);

}  // namespace tablesalt::bench
