#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace tablesalt {

// The named texts of a request. Its reader takes those it knows, and then refuses the rest, so that
// a typo never widens a read. Each failure is an Error(bad_parameter) that names the parameter.
class Parameters {
 public:
  // Without a value, it was malformed, which matters only if it is taken.
  void add(std::string name, std::optional<std::string> value);

  // Refuses an empty value; `take` also refuses a repeat.
  std::vector<std::string_view> take_all(std::string_view name);
  std::optional<std::string_view> take(std::string_view name);

  bool take_flag(std::string_view name);

  // The index of the value among `choices`, or 0 if it is absent.
  size_t take_choice(std::string_view name, std::initializer_list<std::string_view> choices);

  // Takes a value and reads it with `parse`, which returns a Result<T>.
  template <typename T, typename Parse>
  std::optional<T> take_as(std::string_view name, Parse&& parse) {
    const auto text = take(name);
    if (!text) {
      return std::nullopt;
    }
    const Result<T> parsed = parse(*text);
    if (!parsed) {
      throw refusal(name, parsed.error().message());
    }
    return *parsed;
  }

  void refuse_others() const;

  static Error refusal(std::string_view name, std::string_view cause);

 private:
  std::vector<std::pair<std::string, std::optional<std::string>>> given_;
  std::vector<std::string_view> known_;  // the names asked for, which are literals
};

}  // namespace tablesalt
