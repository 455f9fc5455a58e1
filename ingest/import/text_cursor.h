#pragma once

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <string_view>

#include "base/text.h"
#include "base/value.h"

namespace tablesalt {

// A cell that is taken from the front.
class TextCursor {
 public:
  explicit TextCursor(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }
  bool at_digit() const { return !rest_.empty() && is_digit(rest_.front()); }

  bool take(std::string_view word) {
    const bool found = rest_.starts_with(word);
    rest_.remove_prefix(found ? word.size() : 0);
    return found;
  }

  bool take_any(std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view word) { return take(word); });
  }

  template <typename Predicate>
  std::string_view take_while(Predicate wanted) {
    const std::string_view taken(rest_.begin(), std::ranges::find_if_not(rest_, wanted));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_digits() {
    return take_while([](char c) { return is_digit(c); });
  }

  std::string_view take_letters() {
    return take_while([](unsigned char c) { return std::isalpha(c) != 0; });
  }

 private:
  std::string_view rest_;
};

}  // namespace tablesalt
