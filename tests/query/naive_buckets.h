#pragma once

#include <vector>

#include "base/time.h"

namespace tablesalt::testing {

// The start of every bucket from 2023 to March 2025, found by watching the zone's clock a quarter
// of an hour at a time. `every` is a multiple of that.
inline std::vector<Nanos> naive_bucket_starts(const Zone& zone, const std::string& every) {
  const bool in_months = every.ends_with("mo") || every.ends_with('y');
  const int64_t months = std::stoi(every) * (every.ends_with('y') ? 12 : 1);
  const int64_t seconds = in_months ? 0 : *parse_duration(every) / kSecond;
  const bool follows_offset = !in_months && seconds <= 3600;
  const cctz::civil_second origin(1970, 1, every.ends_with('w') ? 5 : 1);
  std::vector<Nanos> starts;
  int64_t last_index = 0;
  int last_offset = 0;
  for (Nanos time = 1'672'531'200 * kSecond; time < 1'740'787'200 * kSecond; time += 15 * kMinute) {
    const auto clock = zone.lookup(second_of(time));
    const int64_t index = in_months ? (clock.cs.year() * 12 + clock.cs.month() - 1) / months
                                    : (clock.cs - origin) / seconds;
    if (index > last_index || (follows_offset && clock.offset != last_offset)) {
      starts.push_back(time);
      last_index = index;
    }
    last_offset = clock.offset;
  }
  return starts;
}

}  // namespace tablesalt::testing
