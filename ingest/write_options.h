#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/parameters.h"
#include "base/time_parser.h"
#include "store/erase/retention.h"

namespace tablesalt {

struct Shape;

// A Unix time before this, in a guessed unit, is taken for an uptime or an unset clock.
constexpr Nanos kYear2000 = 946'684'800 * kSecond;

struct IngestOptions {
  Nanos max_future = 24 * kHour;
  std::optional<Zone> default_zone;
};

// How to read one request's events.
struct WriteOptions {
  std::string device;  // for events that name none
  std::string device_prefix;
  std::shared_ptr<const Shape> shape;  // null for the plain form
  TimeContext time;
  Nanos max_future = 0;
  bool atomic = false;
  bool stamp = false;
  bool require_time = false;  // refuses an event that would get the server's time
  Expiry expiry;              // refuses an event that it would hide

  // Throws Error(bad_parameter), or Error(not_found) for an unknown preset.
  static WriteOptions take_from(Parameters& parameters, const IngestOptions& settings, Nanos now,
                                std::string_view preset = {});
};

}  // namespace tablesalt
