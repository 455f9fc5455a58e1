#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "base/text.h"

// The raw tokens of a JSON text.
namespace tablesalt {

constexpr bool is_json_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

// A token comes with the white space that follows it.
inline std::string_view trimmed(std::string_view token) {
  while (!token.empty() && is_json_space(token.back())) {
    token.remove_suffix(1);
  }
  return token;
}

// Whether a bare word is `null`, or what firmware prints for a failed sensor.
inline bool means_no_reading(std::string_view word) {
  if (word == "null") {
    return true;
  }
  word.remove_prefix(word.starts_with('-') || word.starts_with('+') ? 1 : 0);
  return std::ranges::any_of(std::array{"nan", "inf", "infinity"},
                             [&](std::string_view name) { return same_letters(word, name); });
}

}  // namespace tablesalt
