#pragma once

#include <chrono>
#include <string_view>

#include "base/time.h"

// The numbers in settings. Each throws an Error about the text.
namespace tablesalt {

size_t parse_count(std::string_view text, size_t least, size_t most);

// In bytes, from a text such as 32MiB.
size_t parse_size(std::string_view text, size_t least, size_t most);

std::chrono::milliseconds parse_timeout(std::string_view text);

// How long to keep readings.
Nanos parse_age(std::string_view text);

}  // namespace tablesalt
