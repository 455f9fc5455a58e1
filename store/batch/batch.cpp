#include "store/batch/batch.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace tablesalt {
namespace {

Column subset_of(const Column& column, std::span<const Move> moves, size_t rows) {
  Column kept{column.name};
  kept.resize(std::min(column.size(), rows));
  size_t count = 0;
  column.for_each_moved(moves, [&](Range cells, size_t shift) {
    kept.copy_values(column, cells, count);
    std::transform(column.rows.data() + cells.begin, column.rows.data() + cells.end,
                   &kept.rows[count], [shift](Row row) { return static_cast<Row>(row + shift); });
    count += cells.size();
  });
  kept.resize(count);
  return kept;
}

}  // namespace

void Column::resize(size_t cells) {
  rows.resize(cells);
  types.resize(cells);
  bits.resize(cells);
}

std::optional<Type> Column::uniform_type(Range cells) const {
  const Type* const first = &types[cells.begin];
  return std::memcmp(first, first + 1, cells.size() - 1) == 0 ? std::optional(*first)
                                                              : std::nullopt;
}

void Batch::extend_device(std::string_view name, size_t row_end) {
  if (devices_.empty() || device(devices_.size() - 1) != name) {
    names_.append(name);
    devices_.push_back({static_cast<uint32_t>(names_.size()), 0});
  }
  devices_.back().row_end = static_cast<uint32_t>(row_end);
}

void Batch::append_keys(const Batch& from, std::string_view name, Range rows) {
  const size_t first = size();
  times.resize(first + rows.size());
  seqs.resize(first + rows.size());
  std::copy_n(&from.times[rows.begin], rows.size(), &times[first]);
  std::copy_n(&from.seqs[rows.begin], rows.size(), &seqs[first]);
  extend_device(name, size());
}

size_t Batch::first_row_from(Range rows, Nanos time, uint64_t seq) const {
  // The row is often near the front, as for the next bucket, so the search gallops.
  size_t step = 16;
  for (; step < rows.size() && times[rows.begin + step] < time; step *= 2) {
    rows.begin += step;
  }
  const Nanos* const first = times.data() + rows.begin;
  size_t row = std::lower_bound(first, first + std::min(step, rows.size()), time) - times.data();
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

size_t Batch::weight() const {
  size_t weight = size();
  for (const Column& column : columns) {
    weight += column.size() * kCellWeight + column.text.size();
  }
  return weight;
}

std::vector<uint8_t> Batch::rows_with_cells() const {
  const bool all = std::ranges::find(columns, size(), &Column::size) != columns.end();
  std::vector<uint8_t> has_cell(size(), all ? 1 : 0);
  for (size_t column = 0; !all && column < columns.size(); ++column) {
    for (const Row row : columns[column].rows) {
      has_cell[row] = 1;
    }
  }
  return has_cell;
}

Batch Batch::subset(std::span<const Range> ranges) const {
  Batch kept;
  if (ranges.empty()) {
    return kept;
  }
  const std::vector<Move> moves = moves_of(ranges);
  size_t owner = 0;
  for (const Range range : ranges) {
    for (size_t row = range.begin; row < range.end; row = rows_of(owner).end) {
      while (rows_of(owner).end <= row) {
        ++owner;
      }
      kept.append_keys(*this, device(owner), {row, std::min(range.end, rows_of(owner).end)});
    }
  }
  for (const Column& column : columns) {
    if (Column part = subset_of(column, moves, kept.size()); part.size() > 0) {
      kept.columns.push_back(std::move(part));
    }
  }
  return kept;
}

void KeyCount::add(const Batch& batch) {
  rows_ += batch.size();
  devices_ += batch.device_count() - (batch.device(0) == last_device_ ? 1 : 0);
  last_device_ = batch.last_key().device;
}

void add_range(std::vector<Range>& ranges, Range range) {
  if (!ranges.empty() && ranges.back().end == range.begin) {
    ranges.back().end = range.end;
  } else if (!range.empty()) {
    ranges.push_back(range);
  }
}

size_t size_of(std::span<const Range> ranges) {
  return std::transform_reduce(ranges.begin(), ranges.end(), size_t{0}, std::plus(),
                               std::mem_fn(&Range::size));
}

std::vector<Move> moves_of(std::span<const Range> ranges) {
  std::vector<Move> moves;
  moves.reserve(ranges.size());
  for (size_t to = 0; const Range rows : ranges) {
    moves.push_back({rows, std::exchange(to, to + rows.size())});
  }
  return moves;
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
