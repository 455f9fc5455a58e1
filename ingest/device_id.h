#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"

namespace tablesalt {

// Why a text cannot be a device's id.
std::optional<Error> check_device(std::string_view device);

// A device from a parameter, where nothing else has checked that it is UTF-8.
Result<std::string> parse_device(std::string_view text);

}  // namespace tablesalt
