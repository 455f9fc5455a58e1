#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <optional>

namespace tablesalt::bench {

struct Options {
  std::filesystem::path binary;
  std::filesystem::path scratch = "/var/tmp";  // Unlike /tmp, this is seldom held in memory.
  std::optional<int> chosen_rounds;
  bool with_peer = true;
  double scale = 1;

  int rounds(int usual = 3) const { return chosen_rounds.value_or(usual); }
  size_t scaled(size_t count) const {
    return std::max<size_t>(1, std::llround(static_cast<double>(count) * scale));
  }
};

}  // namespace tablesalt::bench
