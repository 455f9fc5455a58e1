#pragma once

#include <cstdint>
#include <string_view>

// For the fuzzers of stored formats.
namespace tablesalt {

// Takes as many bytes as the first one says, or those that are left.
inline std::string_view take_piece(std::string_view& input) {
  if (input.empty()) {
    return {};
  }
  const std::string_view piece = input.substr(1, static_cast<uint8_t>(input.front()));
  input.remove_prefix(1 + piece.size());
  return piece;
}

}  // namespace tablesalt
