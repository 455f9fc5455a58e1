#pragma once

#include <filesystem>
#include <vector>

#include "bench/options.h"

namespace tablesalt::bench {

// Imports the files, gives the numbers in them to a new server on each side, and prints the disk
// that they take there.
void measure_csv_disk(const std::vector<std::filesystem::path>& csv, const Files& files,
                      const Options& options);

}  // namespace tablesalt::bench
