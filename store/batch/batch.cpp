#include "store/batch/batch.h"

#include <algorithm>
#include <numeric>

namespace tablesalt {
namespace {

constexpr Row kDropped = 0xffff;

Column subset_of(const Column& column, Range rows, const Array<Row>& new_rows) {
  const Range cells = column.cells_in(rows);
  Column kept{column.name};
  kept.resize(std::min(cells.size(), size_t{new_rows[rows.size() - 1]} + 1));
  size_t count = 0;
  for (size_t cell = cells.begin; cell < cells.end; ++cell) {
    if (const Row row = new_rows[column.rows[cell] - rows.begin]; row != kDropped) {
      const Value value = column.value(cell);
      kept.rows[count] = row;
      kept.types[count] = value.type;
      kept.bits[count++] = value.type == Type::text ? kept.keep_text(value.text) : value.bits;
    }
  }
  kept.resize(count);
  return kept;
}

}  // namespace

void Column::resize(size_t cells) {
  rows.resize(cells);
  types.resize(cells);
  bits.resize(cells);
}

size_t Column::first_cell_from(size_t row) const {
  if (rows.empty() || rows.back() + size_t{1} == rows.size()) {
    return std::min(row, size());  // no gaps
  }
  return std::ranges::lower_bound(rows, row) - rows.begin();
}

std::optional<Type> Column::uniform_type() const {
  const bool uniform = std::memcmp(types.data(), types.data() + 1, types.size() - 1) == 0;
  return uniform ? std::optional(types.front()) : std::nullopt;
}

void Batch::extend_device(std::string_view name, size_t row_end) {
  if (devices_.empty() || device(devices_.size() - 1) != name) {
    names_.append(name);
    devices_.push_back({static_cast<uint32_t>(names_.size()), 0});
  }
  devices_.back().row_end = static_cast<uint32_t>(row_end);
}

size_t Batch::device_of(size_t row) const {
  return std::ranges::upper_bound(devices_, row, {}, &DeviceEnd::row_end) - devices_.begin();
}

size_t Batch::first_row_from(Range rows, Nanos time, uint64_t seq) const {
  size_t row =
      std::lower_bound(times.data() + rows.begin, times.data() + rows.end, time) - times.data();
  while (row < rows.end && times[row] == time && seqs[row] < seq) {
    ++row;
  }
  return row;
}

const Column* Batch::find(std::string_view field) const {
  const auto found = std::ranges::lower_bound(columns, field, std::less(), &Column::name);
  return found != columns.end() && found->name == field ? &*found : nullptr;
}

TimeSpan Batch::span() const {
  TimeSpan span;
  for (size_t i = 0; i < device_count(); ++i) {
    span.cover({times[rows_of(i).begin], times[rows_of(i).end - 1]});
  }
  return span;
}

bool Batch::has_seqs() const {
  return std::reduce(seqs.begin(), seqs.end(), 0U, std::bit_or()) != 0;
}

size_t Batch::memory_bytes() const {
  size_t bytes = names_.size() + size() * (sizeof(Nanos) + sizeof(uint32_t));
  for (const Column& column : columns) {
    bytes += 2 * sizeof column + column.size() * kCellWeight + column.text.size();
  }
  return bytes;
}

Batch Batch::subset(std::span<const Range> ranges) const {
  Batch kept;
  if (ranges.empty()) {
    return kept;
  }
  const Range rows{ranges.front().begin, ranges.back().end};
  Array<Row> new_rows(rows.size(), kDropped);
  size_t owner = 0;
  for (const Range range : ranges) {
    for (size_t row = range.begin; row < range.end;) {
      while (rows_of(owner).end <= row) {
        ++owner;
      }
      const size_t end = std::min(range.end, rows_of(owner).end);
      for (size_t to = kept.size(), from = row; from < end; ++from) {
        new_rows[from - rows.begin] = static_cast<Row>(to++);
      }
      kept.times.insert(kept.times.end(), times.data() + row, times.data() + end);
      kept.seqs.insert(kept.seqs.end(), seqs.data() + row, seqs.data() + end);
      kept.extend_device(device(owner), kept.size());
      row = end;
    }
  }
  for (const Column& column : columns) {
    if (Column part = subset_of(column, rows, new_rows); part.size() > 0) {
      kept.columns.push_back(std::move(part));
    }
  }
  return kept;
}

void add_range(std::vector<Range>& ranges, Range range) {
  if (!ranges.empty() && ranges.back().end == range.begin) {
    ranges.back().end = range.end;
  } else if (!range.empty()) {
    ranges.push_back(range);
  }
}

std::vector<Range> ranges_of(std::span<const uint8_t> wanted) {
  std::vector<Range> ranges;
  for (size_t row = 0; row < wanted.size(); ++row) {
    if (wanted[row] != 0) {
      add_range(ranges, {row, row + 1});
    }
  }
  return ranges;
}

}  // namespace tablesalt
