#pragma once

#include <cstdint>
#include <string_view>

namespace tablesalt {

// CRC-32 with Castagnoli's polynomial.
uint32_t crc32c(std::string_view bytes);

}  // namespace tablesalt
