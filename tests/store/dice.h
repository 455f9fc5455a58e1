#pragma once

#include <random>
#include <string>

#include "tests/store/rows.h"

namespace tablesalt::testing {

// Seeded test data. Keys come from a space that is small enough for them to repeat.
class Dice {
 public:
  explicit Dice(uint64_t seed, size_t devices = 12, Nanos times = 300)
      : engine_(seed), devices_(devices), times_(times) {}

  uint64_t bits() { return engine_(); }
  size_t below(size_t bound) { return engine_() % bound; }
  bool one_in(size_t count) { return below(count) == 0; }
  std::string bytes(size_t size);

  int64_t integer();  // of any width, the extremes too
  Cell cell();        // of any type
  std::string device();
  Nanos time();
  RowKey key();
  Events events(size_t count);
  Rows rows(size_t most);
  Selection selection();

 private:
  std::mt19937_64 engine_;
  size_t devices_;
  Nanos times_;
};

// A suite that runs once for each seed. A failure prints it as GetParam().
using Seeded = ::testing::TestWithParam<int>;

}  // namespace tablesalt::testing
