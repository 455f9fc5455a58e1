#pragma once

#include <optional>
#include <string_view>

#include "base/time.h"

namespace tablesalt {

// What a time's text may leave unsaid.
struct TimeContext {
  Nanos now = 0;
  std::optional<Zone> zone;   // for text with no offset
  std::optional<Nanos> unit;  // of a number; guessed from its size if absent
  bool clamp = false;         // whether a time beyond all others is kDawn or kDusk, or an error
};

struct ParsedTime {
  Nanos time = 0;
  bool unit_guessed = false;
};

// Reads RFC 3339 and its usual variations, a date, or Unix time with or without a fraction.
Result<ParsedTime> parse_time(std::string_view text, const TimeContext& context);

// Reads one end of a query's range: any of those, `now`, or `now` plus or minus a duration. A space
// stands for the `+` that a URL turns into one.
Result<Nanos> parse_time_bound(std::string_view text, const TimeContext& context);

}  // namespace tablesalt
