#include "query/sql/times.h"

#include <algorithm>
#include <memory>
#include <span>
#include <string>

#include "base/time_parser.h"
#include "query/aggregate/buckets.h"
#include "query/sql/execution.h"
#include "query/sql/values.h"

namespace tablesalt::sql {
namespace {

constexpr size_t kClockAt = 11;
constexpr size_t kFractionAt = 20;

// Two such texts compare as their bytes do.
bool has_own_form(std::string_view text) {
  return text.size() == TimeText::kBytes && text[kClockAt - 1] == ' ' &&
         text[kFractionAt - 1] == '.' && std::ranges::all_of(text.substr(kFractionAt), is_digit);
}

// A collation cannot fail, so a bad time ends the statement when SQLite next gives way.
int compare_times(void*, int left_bytes, const void* left_data, int right_bytes,
                  const void* right_data) {
  const std::string_view left(static_cast<const char*>(left_data), left_bytes);
  const std::string_view right(static_cast<const char*>(right_data), right_bytes);
  if (has_own_form(left) && has_own_form(right)) {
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

template <typename T>
T argument(const Result<T>& parsed) {
  if (!parsed) {
    throw Error(Code::bad_sql, "time_bucket: {}", parsed.error().message());
  }
  return *parsed;
}

// One call of time_bucket in a statement. It remembers its last bucket, since times come in order.
class Bucketer {
 public:
  Bucketer(std::string_view size, std::string_view zone)
      : zone_(zone), buckets_(argument(Buckets::parse(size, argument(load_zone(zone))))) {}

  std::string_view zone() const { return zone_; }

  std::string_view start_of(std::string_view time, Nanos now) {
    if (!has_own_form(time) || time < start_ || time >= end_) {
      const Nanos nanos = read_time(time, now);
      if (nanos == kDawn || nanos == kDusk) {
        throw Error(Code::bad_time, "time_bucket: {} is outside the years 1678 to 2261",
                    excerpt(time));
      }
      const Bucket bucket = buckets_.containing(nanos);
      start_ = text_.of(bucket.start);
      end_ = text_.of(bucket.end);
    }
    return start_;
  }

 private:
  std::string zone_;
  Buckets buckets_;
  TimeText text_;
  std::string start_;
  std::string end_;
};

void give_bucket(sqlite3_context* call, std::span<sqlite3_value*> arguments, Nanos now) {
  const std::string_view zone = arguments.size() > 2 ? text_of(arguments[2]) : "UTC";
  auto* const kept = static_cast<Bucketer*>(sqlite3_get_auxdata(call, 0));
  if (kept != nullptr && kept->zone() == zone) {
    give_text(call, kept->start_of(text_of(arguments[1]), now));
    return;
  }
  auto made = std::make_unique<Bucketer>(text_of(arguments[0]), zone);
  give_text(call, made->start_of(text_of(arguments[1]), now));
  keep_for_next_row(call, std::move(made));
}

void time_bucket(sqlite3_context* call, int count, sqlite3_value** values) {
  const std::span arguments(values, count);
  Execution& execution = Execution::current();
  if (std::ranges::none_of(arguments, is_null) &&
      !execution.attempt([&] { give_bucket(call, arguments, execution.now()); })) {
    sqlite3_result_error_code(call, SQLITE_ERROR);
  }
}

}  // namespace

std::string_view TimeText::of(Nanos time) {
  if (std::exchange(written_, time) != time) {
    char* const zone_letter = writer_.write(text_.data(), time) - 1;
    std::fill(zone_letter, &text_[kBytes], '0');
    text_[kClockAt - 1] = ' ';
    text_[kFractionAt - 1] = '.';
  }
  return {text_.data(), kBytes};
}

Nanos read_time(std::string_view text, Nanos now) {
  const auto time = parse_time_bound(text, {now, Zone()});
  if (!time) {
    throw Error(time.error());
  }
  return *time;
}

int add_time_functions(sqlite3* db) {
  int status = sqlite3_create_collation(db, kTimeCollation, SQLITE_UTF8, nullptr, compare_times);
  for (int count = 2; count <= 3 && status == SQLITE_OK; ++count) {
    status = sqlite3_create_function(db, "time_bucket", count, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                                     nullptr, time_bucket, nullptr, nullptr);
  }
  return status;
}

}  // namespace tablesalt::sql
