#pragma once

#include <string_view>

#include "base/parameters.h"

namespace tablesalt {

// Reads a JSON object whose values are strings. Throws Error(bad_json).
Parameters parse_flat_object(std::string_view json);

}  // namespace tablesalt
