#include "query/sql/functions/time_bucket.h"

#include <algorithm>
#include <memory>
#include <string>

#include "query/aggregate/buckets.h"
#include "query/sql/functions/function.h"
#include "query/sql/times.h"
#include "query/sql/values.h"

namespace tablesalt::sql {
namespace {

// From here up, parse_time reads a number as nanoseconds.
constexpr int64_t kLeastInNanos = kPowersOfTen[17];

// One call of time_bucket in a statement. It remembers its last bucket, since times come in order.
class Bucketer {
 public:
  Bucketer(std::string_view size, std::string_view zone)
      : zone_(zone), buckets_(read_buckets("time_bucket", size, zone)) {}

  std::string_view zone() const { return zone_; }

  std::string_view start_of(sqlite3_value* time) {
    if (!is_in_bucket(time)) {
      move_to(text_of(time));
    }
    return start_;
  }

 private:
  // Whether it surely is. This parses nothing.
  bool is_in_bucket(sqlite3_value* time) const {
    if (sqlite3_value_type(time) == SQLITE_INTEGER) {
      const int64_t number = sqlite3_value_int64(time);
      return number >= kLeastInNanos && bucket_.contains(number);
    }
    const std::string_view text = text_of(time);
    return TimeText::has_form(text) && text >= start_ && text < end_;
  }

  void move_to(std::string_view time) {
    const Nanos nanos = read_time(time, Execution::current().now());
    if (nanos == kDawn || nanos == kDusk) {
      throw Error(Code::bad_time, "time_bucket: {} is outside the years 1678 to 2261",
                  excerpt(time));
    }
    bucket_ = buckets_.containing(nanos);
    start_ = text_.of(bucket_.start);
    end_ = text_.of(bucket_.end);
  }

  std::string zone_;
  Buckets buckets_;
  Bucket bucket_;
  TimeText text_;
  std::string start_;
  std::string end_;
};

// SQLite keeps a call's auxiliary data for as long as that argument is a constant.
void time_bucket(sqlite3_context* call, Arguments arguments) {
  if (std::ranges::any_of(arguments, is_null)) {
    return;
  }
  const std::string_view zone = arguments.size() > 2 ? text_of(arguments[2]) : "UTC";
  auto* const kept = static_cast<Bucketer*>(sqlite3_get_auxdata(call, 0));
  if (kept != nullptr && kept->zone() == zone) {
    give_text(call, kept->start_of(arguments[1]));
    return;
  }
  auto made = std::make_unique<Bucketer>(text_of(arguments[0]), zone);
  give_text(call, made->start_of(arguments[1]));
  sqlite3_set_auxdata(call, 0, made.release(),
                      [](void* old) { delete static_cast<Bucketer*>(old); });
}

}  // namespace

void add_time_bucket(sqlite3* db) {
  for (const int count : {2, 3}) {
    add_function<time_bucket>(db, "time_bucket", count);
  }
}

}  // namespace tablesalt::sql
