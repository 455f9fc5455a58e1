#pragma once

#include <sqlite3.h>

#include <array>
#include <string_view>

#include "base/time_writer.h"

namespace tablesalt::sql {

// The collation of time columns. It compares texts as the times that they name.
constexpr const char* kTimeCollation = "time";

// Writes times as `2027-01-01 08:00:00.000000000`, in UTC. SQLite's date functions read that form,
// and it sorts rightly even where the collation is lost, as in the result of max(ts).
class TimeText {
 public:
  static constexpr size_t kBytes = 29;

  // The view lives until the next call.
  std::string_view of(Nanos time);

 private:
  TimeWriter writer_;
  std::array<char, TimeWriter::kRoom> text_{};
  std::optional<Nanos> written_;
};

// Reads any form that `from` takes; text with no offset is UTC. Throws Error(bad_time).
Nanos read_time(std::string_view text, Nanos now);

// Adds the collation and time_bucket(size, time[, zone]). Returns SQLite's status.
int add_time_functions(sqlite3* db);

}  // namespace tablesalt::sql
