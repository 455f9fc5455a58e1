#include "base/error.h"

#include <fmt/format.h>

namespace tablesalt {
namespace {

struct Meaning {
  std::string_view name;
  int http_status;
};

Meaning meaning_of(Code code) {
  // clang-format off
  switch (code) {
    case Code::bad_json:             return {"bad_json", 400};
    case Code::bad_event:            return {"bad_event", 400};
    case Code::bad_device:           return {"bad_device", 400};
    case Code::bad_time:             return {"bad_time", 400};
    case Code::bad_seq:              return {"bad_seq", 400};
    case Code::bad_value:            return {"bad_value", 400};
    case Code::bad_label:            return {"bad_label", 400};
    case Code::expired:              return {"expired", 400};
    case Code::event_too_large:      return {"event_too_large", 400};
    case Code::bad_parameter:        return {"bad_parameter", 400};
    case Code::bad_request:          return {"bad_request", 400};
    case Code::bad_sql:              return {"bad_sql", 400};
    case Code::bad_config:           return {"bad_config", 500};
    case Code::unauthorized:         return {"unauthorized", 401};
    case Code::forbidden:            return {"forbidden", 403};
    case Code::not_found:            return {"not_found", 404};
    case Code::method_not_allowed:   return {"method_not_allowed", 405};
    case Code::request_timeout:      return {"request_timeout", 408};
    case Code::stale:                return {"stale", 412};
    case Code::cursor_gone:          return {"cursor_gone", 410};
    case Code::too_large:            return {"too_large", 413};
    case Code::query_timeout:        return {"query_timeout", 413};
    case Code::query_memory:         return {"query_memory", 413};
    case Code::unsupported_encoding: return {"unsupported_encoding", 415};
    case Code::headers_too_large:    return {"headers_too_large", 431};
    case Code::cancelled:            return {"cancelled", 499};
    case Code::overloaded:           return {"overloaded", 503};
    case Code::unavailable:          return {"unavailable", 503};
    case Code::read_only:            return {"read_only", 503};
    case Code::disk_full:            return {"disk_full", 507};
    case Code::damaged:              return {"damaged", 500};
    case Code::unknown_format:       return {"unknown_format", 500};
    case Code::io_error:             return {"io_error", 500};
    case Code::internal:             break;
  }
  // clang-format on
  return {"internal", 500};
}

}  // namespace

std::string_view name_of(Code code) { return meaning_of(code).name; }

int http_status_of(Code code) { return meaning_of(code).http_status; }

Error Error::current() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::exception& error) {
    return {Code::internal, "{}", error.what()};
  }
}

std::string excerpt(std::string_view text) {
  constexpr size_t kShownBytes = 80;
  return fmt::format("{:?}{}", text.substr(0, kShownBytes), text.size() > kShownBytes ? "…" : "");
}

}  // namespace tablesalt
