#include <array>
#include <optional>
#include <string>
#include <vector>

#include "query/aggregate/group_rows.h"
#include "query/aggregate/lane.h"
#include "query/sql/tables/table.h"
#include "query/sql/times.h"
#include "query/sql/values.h"

namespace tablesalt::sql {
namespace {

enum ColumnIndex { kSize, kZone, kDevice, kTs, kField, kCount };

// From `count` on, each is named as its function is.
constexpr auto kColumns = std::to_array<TableColumn>({{"size", "TEXT HIDDEN", Role::bucket_size},
                                                      {"zone", "TEXT HIDDEN", Role::zone},
                                                      {"device", "TEXT", Role::device},
                                                      {"ts", "TEXT COLLATE time", Role::time},
                                                      {"field", "TEXT", Role::field},
                                                      {"count", "INTEGER"},
                                                      {"sum", ""},
                                                      {"min", ""},
                                                      {"max", ""},
                                                      {"mean", ""},
                                                      {"first", ""},
                                                      {"last", ""},
                                                      {"stddev", ""}});
constexpr std::array kOrder = {Role::device, Role::time, Role::field};

// The first start of a bucket that is not before `time`.
Nanos round_up(Nanos time, const Buckets& buckets) {
  if (time == kDawn || time == kDusk) {
    return time;
  }
  const Bucket bucket = buckets.containing(time);
  return bucket.start == time ? time : bucket.end;
}

// One row for each device, bucket and field that has readings.
class AggregatesCursor final : public TableCursor {
 public:
  using TableCursor::TableCursor;

  bool start(const Bounds& bounds) override {
    rows_.reset();
    lane_.reset();
    if (bounds.from >= bounds.to) {
      return false;
    }
    size_ = bounds.bucket_size;
    zone_ = bounds.zone;
    choose_functions(bounds.columns_used, read_buckets("aggregates", size_, zone_));
    filter_.selection = {{},
                         round_up(bounds.from, *spec_.buckets),
                         round_up(bounds.to, *spec_.buckets),
                         bounds.fields.as_fields()};
    ranges_ = bounds.devices.ranges();
    return next_bucket();
  }

  bool next() override { return ++field_ < row_.fields.size() || next_bucket(); }

  void give(sqlite3_context* result, int column) override {
    switch (column) {
      case kSize:
        return give_text(result, size_);
      case kZone:
        return give_text(result, zone_);
      case kDevice:
        return give_text(result, rows_->group().name);
      case kTs:
        return give_c_string(result, time_text_.of(row_.bucket));
      case kField:
        return give_text(result, (*rows_->group().field_names)[row_.fields[field_]]);
      default:
        return give_result(result, column);
    }
  }

  void rest() override {
    if (lane_) {
      lane_->rest();
    }
  }

 private:
  void choose_functions(int columns_used, Buckets buckets) {
    std::vector<std::string_view> names;
    for (size_t column = kCount; column < kColumns.size(); ++column) {
      function_of_[column].reset();
      if ((columns_used >> column & 1) != 0) {
        function_of_[column] = names.size();
        names.push_back(kColumns[column].name);
      }
    }
    spec_ = AggregateSpec::of(names, std::move(buckets));
  }

  void give_result(sqlite3_context* result, int column) const {
    const auto& value = row_.values[field_ * spec_.functions.size() + function_of_[column].value()];
    if (!value) {
      return;
    }
    if (column == kCount) {
      sqlite3_result_int64(result, value->bits);
    } else if (value->type == Type::text) {
      give_text(result, value->text);
    } else {
      give_number(result, *value);
    }
  }

  bool next_bucket() {
    field_ = 0;
    while (!rows_ || !rows_->next(row_)) {
      if (!find_device()) {
        return false;
      }
      rows_.emplace(lane_->take(), spec_);
    }
    return true;
  }

  bool find_device() {
    while (!lane_ || lane_->peek() == nullptr) {
      if (lane_ && lane_->must_advance()) {
        lane_->advance();
        execution_.note_read(*this);
      } else if (ranges_.empty()) {
        return false;
      } else {
        filter_.selection.devices = std::move(ranges_.front());
        ranges_.pop_front();
        lane_.emplace(execution_.reading(), filter_, ScanOptions(), spec_);
      }
    }
    return true;
  }

  std::string size_;
  std::string zone_;
  AggregateSpec spec_;
  std::array<std::optional<size_t>, kColumns.size()> function_of_;  // in spec_, for those used
  Ranges ranges_;                                                   // still to read
  Filter filter_;
  std::optional<Lane> lane_;
  std::optional<GroupRows> rows_;  // of one device
  GroupRows::Row row_;
  size_t field_ = 0;  // in row_
  TimeText time_text_;
};

}  // namespace

const Table kAggregatesTable{.name = "aggregates",
                             .columns = kColumns,
                             .order = kOrder,
                             .rows_a_device = 10'000,
                             .part = Part::rows,
                             .open = open_cursor<AggregatesCursor>};

}  // namespace tablesalt::sql
