#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <initializer_list>
#include <iterator>
#include <random>
#include <string>

namespace tablesalt::testing {

// The choices of one seeded test. While it lives, a failure prints the variable that replays it.
class Random {
 public:
  Random() : trace_(__FILE__, __LINE__, "TEST_SEED=" + std::to_string(seed())), engine_(seed()) {}

  uint64_t bits() { return engine_(); }
  size_t below(size_t end) { return engine_() % end; }
  int64_t between(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(below(most - least + 1));
  }
  bool one_in(size_t odds) { return below(odds) == 0; }

  template <typename Range>
  const auto& among(const Range& choices) {
    return *std::next(std::begin(choices), below(std::size(choices)));
  }
  std::string pick(std::initializer_list<std::string_view> choices) {
    return std::string(among(choices));
  }

 private:
  static uint64_t seed() {
    const char* const given = std::getenv("TEST_SEED");
    return given == nullptr ? 1 : std::stoull(given);
  }

  ::testing::ScopedTrace trace_;
  std::mt19937_64 engine_;
};

}  // namespace tablesalt::testing
