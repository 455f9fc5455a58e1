#pragma once

#include <cctz/time_zone.h>

#include <chrono>
#include <cstdint>
#include <limits>
#include <string_view>

#include "base/error.h"

namespace tablesalt {

// Nanoseconds since 1970 in UTC, or between two such times. A bare integer, because columns of
// them are encoded and searched as integers.
using Nanos = int64_t;

constexpr Nanos kMicrosecond = 1000;
constexpr Nanos kMillisecond = 1000 * kMicrosecond;
constexpr Nanos kSecond = 1000 * kMillisecond;
constexpr Nanos kMinute = 60 * kSecond;
constexpr Nanos kHour = 60 * kMinute;
constexpr Nanos kDay = 24 * kHour;

// Every time that the parser gives lies strictly between these.
constexpr Nanos kDawn = std::numeric_limits<Nanos>::min();
constexpr Nanos kDusk = std::numeric_limits<Nanos>::max();

using Zone = cctz::time_zone;
using Clock = std::chrono::steady_clock;

Nanos wall_time();

// Clamps the result of wider arithmetic.
constexpr Nanos saturate(__int128 time) {
  return time < kDawn ? kDawn : time > kDusk ? kDusk : static_cast<Nanos>(time);
}

constexpr int64_t floor_div(int64_t value, int64_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

inline cctz::time_point<cctz::seconds> second_of(Nanos time) {
  return cctz::time_point<cctz::seconds>(cctz::seconds(floor_div(time, kSecond)));
}

inline Nanos nanos_of(cctz::time_point<cctz::seconds> second) {
  return saturate(__int128{second.time_since_epoch().count()} * kSecond);
}

// A zone of the tz database, such as Europe/Berlin.
Result<Zone> load_zone(std::string_view given);

// The length of `s`, `ms`, `us` or `ns`.
Result<Nanos> parse_time_unit(std::string_view name);

// A length of time such as `90m`, `1.5h` or `1h30m`, in ns, us, ms, s, m, h, d, w or y (365 days).
Result<Nanos> parse_duration(std::string_view text);

}  // namespace tablesalt
