#pragma once

#include <strings.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <ranges>
#include <string_view>
#include <vector>

namespace tablesalt {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// The size of the byte-order mark that a text starts with, or 0.
inline size_t mark_bytes(std::string_view text) {
  return text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
}

// Whether two texts differ at most in the case of ASCII letters.
inline bool same_letters(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a.empty() || strncasecmp(a.data(), b.data(), a.size()) == 0);
}

inline std::string_view trim_spaces(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

// The integer that is all of a text, if T can hold it. A minus is its only sign.
template <typename T>
std::optional<T> parse_whole(std::string_view text) {
  T number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

// The items of a list such as `a, b,c`. Empty ones are kept.
inline std::vector<std::string_view> split_list(std::string_view list) {
  std::vector<std::string_view> items;
  for (const auto item : std::views::split(list, ',')) {
    items.push_back(trim_spaces({item.begin(), item.end()}));
  }
  return items;
}

}  // namespace tablesalt
