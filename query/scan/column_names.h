#pragma once

#include <string>
#include <vector>

#include "query/scan/scan.h"

namespace tablesalt {

// The sorted names of the selected fields that the selected devices have.
std::vector<std::string> field_names(const Reading& reading);

// The sorted names of the labels that the reading's devices have.
std::vector<std::string> label_names(const Reading& reading);

}  // namespace tablesalt
