#include <array>

#include "query/scan/row_cells.h"
#include "query/sql/tables/table.h"
#include "query/sql/times.h"
#include "query/sql/values.h"

namespace tablesalt::sql {
namespace {

enum ColumnIndex { kDevice, kTs, kTsNs, kSeq, kField, kValue, kText };

// `value` has no type, because each of SQLite's would convert some numbers in a subquery.
constexpr auto kColumns = std::to_array<TableColumn>({{"device", "TEXT", Role::device},
                                                      {"ts", "TEXT COLLATE time", Role::time},
                                                      {"ts_ns", "INTEGER", Role::nanos},
                                                      {"seq", "INTEGER", Role::seq},
                                                      {"field", "TEXT", Role::field},
                                                      {"value", ""},
                                                      {"text", "TEXT"}});
constexpr std::array kOrder = {Role::device, Role::time, Role::seq, Role::field};

// One row for each cell of a scan.
class ReadingsCursor final : public TableCursor {
 public:
  using TableCursor::TableCursor;

  bool start(const Bounds& bounds) override {
    FieldSet fields = bounds.fields.as_fields();
    if (bounds.from >= bounds.to || fields.is_none()) {
      return false;
    }
    to_ = bounds.to;
    const Selection& last = filter_.selection;
    if (bounds.devices.only() != nullptr && bounds.devices.set == last.devices &&
        fields == last.fields) {
      revisit(bounds.from);
    } else {
      drop_scan();
      filter_.selection = {{}, bounds.from, bounds.to, std::move(fields)};
      ranges_ = bounds.devices.ranges();
    }
    return settle();
  }

  bool next() override {
    if (++place_ < places_.size()) {
      return true;
    }
    ++row_;
    return settle();
  }

  void give(sqlite3_context* result, int index) override {
    const Column& column = batch_.columns[places_[place_].column];
    const size_t cell = places_[place_].cell;
    switch (index) {
      case kDevice:
        return give_text(result, batch_.device(device_));
      case kTs:
        return give_c_string(result, time_text_.of(batch_.times[row_]));
      case kTsNs:
        return sqlite3_result_int64(result, batch_.times[row_]);
      case kSeq:
        return sqlite3_result_int64(result, batch_.seqs[row_]);
      case kField:
        return give_text(result, column.name);
      case kValue:
        if (const auto number = as_number(column.value(cell))) {
          give_number(result, *number);
        }
        return;
      default:
        if (column.types[cell] == Type::text) {
          give_text(result, column.value(cell).text);
        }
    }
  }

  void rest() override {
    if (scan_) {
      scan_->rest();
    }
  }

 private:
  struct Place {
    size_t column;
    size_t cell;
  };

  // A join on time asks for one device again and again, at rising times. So from the second time
  // on, the scan has no end, and the batch in hand answers for as long as it can.
  void revisit(Nanos from) {
    Selection& selection = filter_.selection;
    if (selection.to == kDusk && !batch_.empty() && from >= whole_from_ &&
        from <= batch_.times.back()) {
      row_ = batch_.first_row_from({0, batch_.size()}, from, 0);
      return;
    }
    drop_scan();
    selection.from = from;
    selection.to = kDusk;
    ranges_ = {selection.devices};
  }

  void drop_scan() {
    scan_.reset();
    batch_ = {};
    row_ = 0;
  }

  // Moves to the first cell from row_ on.
  bool settle() {
    for (places_.clear(), place_ = 0;; ++row_) {
      if ((row_ == batch_.size() && !next_batch()) || batch_.times[row_] >= to_) {
        return false;
      }
      device_ += row_ == batch_.rows_of(device_).end ? 1 : 0;
      cells_.for_each(row_, [&](size_t column, size_t cell) { places_.push_back({column, cell}); });
      if (!places_.empty()) {
        return true;
      }
    }
  }

  bool next_batch() {
    std::optional<Batch> batch;
    while (!scan_ || !(batch = scan_->next())) {
      scan_.reset();
      if (ranges_.empty()) {
        return false;
      }
      filter_.selection.devices = std::move(ranges_.front());
      ranges_.pop_front();
      scan_.emplace(execution_.reading(), filter_);
    }
    whole_from_ = batch_.empty() ? filter_.selection.from : batch_.times.back() + 1;
    batch_ = std::move(*batch);
    cells_ = RowCells(batch_);
    device_ = row_ = 0;
    execution_.note_read(*this);
    return true;
  }

  Ranges ranges_;  // still to read
  Filter filter_;
  Nanos to_ = kDusk;  // which a revisit's scan goes past
  std::optional<Scan> scan_;
  Batch batch_;
  Nanos whole_from_ = kDawn;  // for one device: no earlier batch has a row from this time on
  RowCells cells_;
  size_t device_ = 0;
  size_t row_ = 0;
  std::vector<Place> places_;  // of the row's cells
  size_t place_ = 0;
  TimeText time_text_;
};

}  // namespace

const Table kReadingsTable{.name = "readings",
                           .columns = kColumns,
                           .order = kOrder,
                           .rows_a_device = 100'000,
                           .part = Part::rows,
                           .open = open_cursor<ReadingsCursor>};

}  // namespace tablesalt::sql
