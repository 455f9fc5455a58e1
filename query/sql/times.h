#pragma once

#include <sqlite3.h>

#include <array>
#include <string_view>

#include "base/time_writer.h"
#include "query/aggregate/buckets.h"

namespace tablesalt::sql {

// The collation of time columns. It compares texts as the times that they name.
constexpr const char* kTimeCollation = "time";

// Writes times as `2027-01-01 08:00:00.000000000`, in UTC. SQLite's date functions read that form,
// and it sorts rightly even where the collation is lost, as in the result of max(ts).
class TimeText {
 public:
  static constexpr size_t kBytes = 29;

  // Two texts that have this form compare as their bytes do.
  static bool has_form(std::string_view text);

  // The text lives until the next call.
  const char* of(Nanos time);

 private:
  TimeWriter writer_;
  std::array<char, TimeWriter::kRoom> text_{};
  std::optional<Nanos> written_;
};

// Reads any form that `from` takes; text with no offset is UTC. Throws Error(bad_time).
Nanos read_time(std::string_view text, Nanos now);

// Reads the arguments of `caller`, as `every` and `tz` are read. Throws Error(bad_sql).
Buckets read_buckets(std::string_view caller, std::string_view size, std::string_view zone);

void add_time_collation(sqlite3* db);

}  // namespace tablesalt::sql
