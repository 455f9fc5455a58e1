#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"

namespace tablesalt::testing {

// What `action` throws, if anything.
template <typename Action>
std::optional<Error> error_of(Action&& action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  return std::nullopt;
}

inline ::testing::AssertionResult is_error(const std::optional<Error>& error, Code code,
                                           std::string_view part_of_message = {}) {
  if (!error) {
    return ::testing::AssertionFailure() << "there was no error";
  }
  const bool fits =
      error->code() == code && error->message().find(part_of_message) != std::string::npos;
  return ::testing::AssertionResult(fits) << name_of(error->code()) << ": " << error->message();
}

}  // namespace tablesalt::testing
