#pragma once

#include <cstdint>
#include <span>

#include "base/bytes.h"

namespace tablesalt {

struct Sample {
  int64_t ms;
  double value;
};

constexpr size_t kChunkSamples = 120;  // as in Prometheus, which seeks by whole chunks

// Appends one to kChunkSamples samples, of rising times, in Prometheus's XOR chunk encoding.
void append_xor_chunk(Bytes& out, std::span<const Sample> samples);

}  // namespace tablesalt
