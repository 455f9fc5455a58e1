#pragma once

#include <cstdint>
#include <limits>

namespace tablesalt::bench {

// SplitMix64. Its state is one word, so that each of a million devices can have its own.
class Random {
 public:
  using result_type = uint64_t;
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }

  explicit Random(uint64_t seed) : state_(mix(seed)) {}

  result_type operator()() { return mix(state_ += 0x9e3779b97f4a7c15); }

  // In [0, 1).
  double uniform() { return static_cast<double>((*this)() >> 11) * 0x1p-53; }

 private:
  static uint64_t mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  uint64_t state_;
};

}  // namespace tablesalt::bench
