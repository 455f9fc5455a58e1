#include "base/time.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <string>

#include "base/value.h"

namespace tablesalt {
namespace {

constexpr std::array<std::pair<std::string_view, Nanos>, 9> kUnits = {{
    {"ns", 1},
    {"us", kMicrosecond},
    {"ms", kMillisecond},
    {"s", kSecond},
    {"m", kMinute},
    {"h", kHour},
    {"d", kDay},
    {"w", 7 * kDay},
    {"y", 365 * kDay},
}};

std::optional<Nanos> length_of(std::string_view unit) {
  const auto* found = std::ranges::find(kUnits, unit, &decltype(kUnits)::value_type::first);
  return found == kUnits.end() ? std::nullopt : std::optional(found->second);
}

// cctz opens any path that it is given, and remembers every name that it fails to load.
bool is_zone_name(std::string_view name) {
  constexpr std::string_view kAllowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/_+-";
  if (name.find_first_not_of(kAllowed) != std::string_view::npos || name.starts_with('/') ||
      name.find("//") != std::string_view::npos) {
    return false;
  }
  const char* folder = std::getenv("TZDIR");
  std::error_code ignored;
  return is_regular_file(
      std::filesystem::path(folder != nullptr ? folder : "/usr/share/zoneinfo") / name, ignored);
}

}  // namespace

Nanos wall_time() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

Result<Zone> load_zone(std::string_view given) {
  Zone zone;
  std::string name(given);
  std::ranges::replace(name, ' ', '+');  // as in Etc/GMT+5, after a trip through a URL
  if (name == "UTC" || name == "utc" || (is_zone_name(name) && cctz::load_time_zone(name, &zone))) {
    return zone;
  }
  return Error(Code::bad_time, "{} is not a time zone; use a name such as Europe/Berlin or UTC",
               excerpt(name));
}

Result<Nanos> parse_time_unit(std::string_view name) {
  if (const auto length = length_of(name); length && *length <= kSecond) {
    return *length;
  }
  return Error(Code::bad_time, "{} is not one of s, ms, us, ns", excerpt(name));
}

Result<Nanos> parse_duration(std::string_view text) {
  const std::string terminated(text);
  __int128 total = 0;
  size_t at = 0;
  do {
    while (terminated[at] == '0' && is_digit(terminated[at + 1])) {
      ++at;  // as in 1h05m, which is no JSON number
    }
    Value count;
    const char* const end =
        is_digit(terminated[at]) ? scan_number(&terminated[at], count) : nullptr;
    const size_t unit_start = end == nullptr ? at : end - terminated.data();
    at = std::min(text.find_first_of("0123456789", unit_start), text.size());
    const auto unit = length_of(text.substr(unit_start, at - unit_start));
    if (end == nullptr || !is_decimal(count.type) || !unit) {
      return Error(Code::bad_time,
                   "{} is not a length of time; write a number and one of ms, s, m, h, d, w, y, "
                   "such as 90m",
                   excerpt(text));
    }
    total = saturate(total + __int128{count.bits} * *unit / kPowersOfTen[scale_of(count.type)]);
  } while (at < text.size());
  return static_cast<Nanos>(total);
}

}  // namespace tablesalt
