#pragma once

#include <fmt/core.h>

#include <cstdlib>

namespace tablesalt::testing {

// Stops the fuzzer, which then saves the input.
inline void require(bool holds, std::string_view invariant) {
  if (!holds) {
    fmt::print(stderr, "it does not hold that {}\n", invariant);
    std::abort();
  }
}

}  // namespace tablesalt::testing
