#include "query/sql/times.h"

#include <algorithm>
#include <utility>

#include "base/time_parser.h"
#include "query/sql/database.h"
#include "query/sql/execution.h"

namespace tablesalt::sql {
namespace {

constexpr size_t kClockAt = 11;
constexpr size_t kFractionAt = 20;

// A collation cannot fail, so a bad time ends the statement when SQLite next gives way.
int compare_times(void*, int left_bytes, const void* left_data, int right_bytes,
                  const void* right_data) {
  const std::string_view left(static_cast<const char*>(left_data), left_bytes);
  const std::string_view right(static_cast<const char*>(right_data), right_bytes);
  if (TimeText::has_form(left) && TimeText::has_form(right)) {
    return left.compare(right);
  }
  Execution& execution = Execution::current();
  int order = 0;
  if (!execution.failure()) {
    execution.attempt([&] {
      const auto found = read_time(left, execution.now()) <=> read_time(right, execution.now());
      order = found < 0 ? -1 : found > 0 ? 1 : 0;
    });
  }
  return order;
}

}  // namespace

bool TimeText::has_form(std::string_view text) {
  return text.size() == kBytes && text[kClockAt - 1] == ' ' && text[kFractionAt - 1] == '.' &&
         std::ranges::all_of(text.substr(kFractionAt), is_digit);
}

const char* TimeText::of(Nanos time) {
  if (std::exchange(written_, time) != time) {
    char* const zone_letter = writer_.write(text_.data(), time) - 1;
    std::fill(zone_letter, &text_[kBytes], '0');
    text_[kClockAt - 1] = ' ';
    text_[kFractionAt - 1] = '.';
    text_[kBytes] = '\0';
  }
  return text_.data();
}

Nanos read_time(std::string_view text, Nanos now) {
  const auto time = parse_time_bound(text, {now, Zone()});
  if (!time) {
    throw Error(time.error());
  }
  return *time;
}

Buckets read_buckets(std::string_view caller, std::string_view size, std::string_view zone) {
  const auto checked = [&](const auto& parsed) {
    if (!parsed) {
      throw Error(Code::bad_sql, "{}: {}", caller, parsed.error().message());
    }
    return *parsed;
  };
  return checked(Buckets::parse(size, checked(load_zone(zone))));
}

void add_time_collation(sqlite3* db) {
  require_ok(sqlite3_create_collation(db, kTimeCollation, SQLITE_UTF8, nullptr, compare_times));
}

}  // namespace tablesalt::sql
