#pragma once

#include <filesystem>
#include <string>

namespace tablesalt::bench {

// A sentence on the CPU, and on how long a sync takes in `scratch`. Throws if that folder is held
// in memory, where a sync costs nothing.
std::string describe_machine(const std::filesystem::path& scratch);

}  // namespace tablesalt::bench
