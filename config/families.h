#pragma once

#include <toml++/toml.h>

#include <vector>

#include "store/erase/retention.h"

namespace tablesalt {

// Reads the value of the key `family` in a config file. Throws Error(bad_config), which gives the
// file and the line.
std::vector<ColumnFamily> read_families(const toml::node& tables);

}  // namespace tablesalt
