#include "query/aggregate/group_rows.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace tablesalt {
namespace {

using Kind = Function::Kind;

// As if the bucket held that one reading.
std::optional<Value> carried(const Function& function, const Value& reading) {
  if (function.kind == Kind::first || function.kind == Kind::last) {
    return reading;
  }
  if (reading.type == Type::text || function.kind == Kind::stddev) {
    return std::nullopt;
  }
  return function.kind == Kind::increase ? Value::decimal(0, 0) : reading;
}

bool is_number(const std::optional<Value>& value) { return value && value->type != Type::text; }

}  // namespace

GroupRows::GroupRows(Group group, const AggregateSpec& spec)
    : group_(std::move(group)), spec_(spec) {
  next_cell_ = std::ranges::upper_bound(group_.cells, kLeadIn, {}, &Group::Cell::bucket) -
               group_.cells.begin();
  if (spec_.fill.kind != Fill::Kind::none) {
    prepare_fill();
  }
}

void GroupRows::prepare_fill() {
  const Fill& fill = spec_.fill;
  std::map<size_t, std::vector<Group::Cell*>> by_field;
  for (Group::Cell& cell : group_.cells) {
    if (cell.bucket != kLeadIn || fill.kind == Fill::Kind::previous) {
      by_field[cell.field].push_back(&cell);
    }
  }
  for (auto& [field, cells] : by_field) {
    const size_t first = cells.front()->bucket == kLeadIn ? 1 : 0;
    const bool text_only = std::ranges::all_of(cells, [](Group::Cell* cell) {
      return cell->bucket == kLeadIn ? cell->statistics.last().type == Type::text
                                     : !cell->statistics.has_numbers();
    });
    if (!text_only || std::ranges::any_of(spec_.functions, &Function::takes_text)) {
      series_.push_back({field, std::move(cells), first, text_only});
    }
  }
  if (!series_.empty()) {
    next_time_ = fill.from != kDawn ? fill.from : group_.cells.front().bucket;
    end_ = std::max(fill.to != kDusk ? fill.to : kDawn, group_.cells.back().bucket + 1);
    spec_.check_fill(next_time_, end_);
    // Readings from `from` on may lie in a bucket that starts before it.
    end_ = next_cell_ < group_.cells.size() ? std::max(end_, next_time_ + 1) : end_;
  }
}

bool GroupRows::next(Row& row) {
  row.fields.clear();
  row.values.clear();
  row.text_only.clear();
  if (spec_.fill.kind == Fill::Kind::none) {
    std::vector<Group::Cell>& cells = group_.cells;
    if (next_cell_ == cells.size()) {
      return false;
    }
    row.bucket = cells[next_cell_].bucket;
    while (next_cell_ < cells.size() && cells[next_cell_].bucket == row.bucket) {
      Group::Cell& cell = cells[next_cell_++];
      add_cell(row, cell, !cell.statistics.has_numbers());
    }
    return true;
  }
  if (next_time_ >= end_) {
    return false;
  }
  const Bucket bucket = spec_.buckets->containing(next_time_);
  row.bucket = std::max(bucket.start, kLeadIn + 1);
  next_time_ = bucket.end;
  for (Series& series : series_) {
    if (series.next < series.cells.size() && series.cells[series.next]->bucket == row.bucket) {
      add_cell(row, *series.cells[series.next++], series.text_only);
      series.gap.clear();
    } else {
      add_filled(row, series);
    }
  }
  return true;
}

void GroupRows::add_cell(Row& row, Group::Cell& cell, bool text_only) const {
  row.fields.push_back(cell.field);
  row.text_only.push_back(text_only);
  for (const Function& function : spec_.functions) {
    row.values.push_back(cell.statistics.result(function));
  }
}

void GroupRows::add_filled(Row& row, Series& series) const {
  row.fields.push_back(series.field);
  row.text_only.push_back(series.text_only);
  for (size_t function = 0; function < spec_.functions.size(); ++function) {
    row.values.push_back(filled(function, row.bucket, series));
  }
}

std::optional<Value> GroupRows::filled(size_t function, Nanos bucket, Series& series) const {
  const Fill& fill = spec_.fill;
  if (spec_.functions[function].kind == Kind::count) {
    return Value::decimal(0, 0);
  }
  if (fill.kind == Fill::Kind::number) {
    return fill.number;
  }
  if (fill.kind == Fill::Kind::previous && series.next > 0) {
    return carried(spec_.functions[function], series.cells[series.next - 1]->statistics.last());
  }
  if (fill.kind == Fill::Kind::linear && series.next > 0 && series.next < series.cells.size()) {
    return interpolated(function, bucket, series);
  }
  return std::nullopt;
}

std::optional<Value> GroupRows::interpolated(size_t function, Nanos bucket, Series& series) const {
  Group::Cell& before = *series.cells[series.next - 1];
  Group::Cell& after = *series.cells[series.next];
  while (series.gap.size() <= function) {
    const auto start = before.statistics.result(spec_.functions[series.gap.size()]);
    const auto end = after.statistics.result(spec_.functions[series.gap.size()]);
    series.gap.push_back(is_number(start) && is_number(end)
                             ? Ends({to_double(*start), to_double(*end)})
                             : std::nullopt);
  }
  const Ends& ends = series.gap[function];
  if (!ends) {
    return std::nullopt;
  }
  const auto since = [&](Nanos time) {
    return static_cast<double>(__int128{time} - before.bucket);
  };
  return Value::real(std::lerp(ends->first, ends->second, since(bucket) / since(after.bucket)));
}

}  // namespace tablesalt
