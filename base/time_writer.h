#pragma once

#include <array>
#include <optional>
#include <string>

#include "base/time.h"

namespace tablesalt {

// Writes times as RFC 3339 with 0, 3, 6 or 9 decimals, or as Unix time with whatever fraction keeps
// it exact. It remembers the last date, so give each thread its own.
class TimeWriter {
 public:
  static constexpr size_t kRoom = 48;

  TimeWriter() = default;
  TimeWriter(Zone zone, std::optional<Nanos> unit)
      : zone_(zone), utc_(zone == cctz::utc_time_zone()), unit_(unit) {}

  // Each needs kRoom bytes at `to`, and returns the end of what it wrote.
  char* write(char* to, Nanos time);
  char* write_json(char* to, Nanos time);

 private:
  char* write_rfc3339(char* to, Nanos time);

  Zone zone_;
  bool utc_ = true;
  std::optional<Nanos> unit_;
  int64_t day_ = kDawn;
  std::array<char, 11> date_{};  // "2027-01-01T"
};

// RFC 3339 in UTC, for messages.
std::string format_time(Nanos time);

}  // namespace tablesalt
