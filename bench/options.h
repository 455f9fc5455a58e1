#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bench/report/chart.h"

namespace tablesalt::bench {

// A user's own data.
struct Files {
  std::filesystem::path folder;
  std::vector<std::string> import_flags;  // For its CSV files.
  std::vector<std::string> skipped_fields;
};

struct Options {
  std::filesystem::path binary;
  std::filesystem::path scratch = "/var/tmp";  // Unlike /tmp, this is seldom held in memory.
  std::optional<int> chosen_rounds;
  bool with_peer = true;
  double scale = 1;
  std::shared_ptr<Chart> chart = std::make_shared<Chart>();  // Takes the headline ratios.

  int rounds(int usual = 3) const { return chosen_rounds.value_or(usual); }
  size_t scaled(size_t count) const {
    return std::max<size_t>(1, std::llround(static_cast<double>(count) * scale));
  }
};

}  // namespace tablesalt::bench
