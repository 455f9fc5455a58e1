#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

namespace tablesalt {

// Why something failed. Clients see these names, so each is part of the interface.
enum class Code : uint8_t {
  bad_json,
  bad_event,
  bad_device,
  bad_time,
  bad_seq,
  bad_value,
  expired,
  bad_label,
  event_too_large,
  bad_parameter,
  bad_request,
  bad_sql,
  bad_config,
  unauthorized,
  forbidden,
  not_found,
  method_not_allowed,
  request_timeout,
  stale,
  cursor_gone,
  too_large,
  query_timeout,
  query_memory,
  unsupported_encoding,
  headers_too_large,
  cancelled,
  overloaded,
  unavailable,
  read_only,
  disk_full,
  damaged,
  unknown_format,
  io_error,
  internal,
};

std::string_view name_of(Code code);
int http_status_of(Code code);

// A failure with a message for a person: what is wrong and what to do. It is returned where it is
// routine, as for one bad event, and thrown where it ends a whole request.
class Error : public std::exception {
 public:
  template <typename... Args>
  Error(Code code, fmt::format_string<Args...> format, Args&&... args)
      : code_(code), message_(fmt::format(format, std::forward<Args>(args)...)) {}

  // The exception being handled, as an Error. Call it only inside a catch block.
  static Error current();

  Code code() const { return code_; }
  const std::string& message() const { return message_; }
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  Code code_;
  std::string message_;
};

// A value, or the Error that prevented it.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(T value) : state_(std::move(value)) {}
  Result(Error error) : state_(std::move(error)) {}

  explicit operator bool() const { return state_.index() == 0; }
  const T& operator*() const { return std::get<T>(state_); }
  const T* operator->() const { return &**this; }
  const T& or_throw() const { return *this ? **this : throw Error(error()); }
  const Error& error() const { return std::get<Error>(state_); }

 private:
  std::variant<T, Error> state_;
};

// Users' text for a message or a log: in quotes, shortened, with control characters escaped.
std::string excerpt(std::string_view text);

}  // namespace tablesalt
