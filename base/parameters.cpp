#include "base/parameters.h"

#include <fmt/format.h>

#include <algorithm>

namespace tablesalt {

void Parameters::add(std::string name, std::optional<std::string> value) {
  given_.emplace_back(std::move(name), std::move(value));
}

std::vector<std::string_view> Parameters::take_all(std::string_view name) {
  std::vector<std::string_view> values;
  if (given_.empty()) {
    return values;
  }
  if (std::ranges::find(known_, name) == known_.end()) {
    known_.push_back(name);
  }
  for (const auto& [given, value] : given_) {
    if (given == name) {
      if (!value) {
        throw refusal(name, "it has a bad escape; write % as %25");
      }
      if (value->empty()) {
        throw refusal(name, "it is empty; give it a value or leave it out");
      }
      values.push_back(*value);
    }
  }
  return values;
}

std::optional<std::string_view> Parameters::take(std::string_view name) {
  const auto values = take_all(name);
  if (values.size() > 1) {
    throw refusal(name, "it may be given only once");
  }
  return values.empty() ? std::nullopt : std::optional(values.front());
}

bool Parameters::take_flag(std::string_view name) {
  return take_choice(name, {"false", "true", "0", "1"}) % 2 == 1;
}

size_t Parameters::take_choice(std::string_view name,
                               std::initializer_list<std::string_view> choices) {
  const auto value = take(name);
  const auto* found = value ? std::ranges::find(choices, *value) : choices.begin();
  if (found == choices.end()) {
    throw refusal(name,
                  fmt::format("{} is not one of {}", excerpt(*value), fmt::join(choices, ", ")));
  }
  return found - choices.begin();
}

void Parameters::refuse_others() const {
  for (const auto& [name, value] : given_) {
    if (std::ranges::find(known_, name) == known_.end()) {
      throw Error(Code::bad_parameter, "unknown parameter {}; this route takes {}", excerpt(name),
                  known_.empty() ? "none" : fmt::to_string(fmt::join(known_, ", ")));
    }
  }
}

Error Parameters::refusal(std::string_view name, std::string_view cause) {
  return {Code::bad_parameter, "parameter {}: {}", name, cause};
}

}  // namespace tablesalt
