#pragma once

#include <boost/core/noinit_adaptor.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.h"
#include "base/value.h"
#include "store/key.h"

namespace tablesalt {

// A vector whose resize() leaves the new elements unset.
template <typename T>
using Array = std::vector<T, boost::noinit_adaptor<std::allocator<T>>>;

// A batch ends at this many rows, or with the row that takes it past this weight.
constexpr size_t kBatchRows = 4096;
constexpr size_t kBatchWeight = 1 * MiB;
constexpr size_t kCellWeight = 11;

// Whether a batch of `rows` should end before a device rather than split it, which would double the
// blocks that a read of that device decodes.
constexpr bool ends_before_device(size_t rows, size_t device_rows) {
  return rows >= kBatchRows / 2 && rows + device_rows > kBatchRows && device_rows <= kBatchRows;
}

using Row = uint16_t;

// Consecutive rows, or consecutive cells of a column.
struct Range {
  size_t begin = 0;
  size_t end = 0;

  size_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
};

// Consecutive rows of one batch, and the row at which they start in another.
struct Move {
  Range rows;
  size_t to = 0;
};

// One field's readings in a batch. It is sparse: cell i belongs to row rows[i], and rows rise.
struct Column {
  std::string name;
  Array<Row> rows;
  Array<Type> types;
  Array<int64_t> bits;  // of text: its offset << 32 | its size
  std::string text;

  size_t size() const { return rows.size(); }
  void resize(size_t cells);

  Value value(size_t cell) const {
    if (types[cell] != Type::text) {
      return {types[cell], bits[cell]};
    }
    return Value::string({text.data() + (bits[cell] >> 32), static_cast<uint32_t>(bits[cell])});
  }

  // Copies text into the column, and gives the bits for its cell.
  int64_t keep_text(std::string_view reading) {
    const auto place = static_cast<int64_t>(text.size() << 32 | reading.size());
    text.append(reading);
    return place;
  }

  // The cells in those rows.
  Range cells_in(Range row_range) const {
    return {first_cell_from(row_range.begin), first_cell_from(row_range.end)};
  }
  size_t first_cell_from(size_t row) const {
    return is_gapless() ? std::min(row, size())
                        : std::ranges::lower_bound(rows, row) - rows.begin();
  }

  // Calls visit(cells, shift) for the cells of each move that has any. Adding `shift` to a cell's
  // row gives its new one. The moves rise.
  template <typename Visit>
  void for_each_moved(std::span<const Move> moves, Visit&& visit) const {
    auto move = moves.begin();
    if (is_gapless()) {
      for (; move != moves.end() && move->rows.begin < size(); ++move) {
        visit(Range{move->rows.begin, std::min(move->rows.end, size())},
              move->to - move->rows.begin);
      }
      return;
    }
    for (size_t cell = first_cell_from(move->rows.begin); cell < size();) {
      if (move->rows.end <= rows[cell]) {
        move = std::partition_point(
            move, moves.end(), [&](const Move& other) { return other.rows.end <= rows[cell]; });
        if (move == moves.end()) {
          return;
        }
      }
      const auto skip_to = [&](size_t row) {
        while (cell < size() && rows[cell] < row) {
          ++cell;
        }
        return cell;
      };
      if (const Range cells{skip_to(move->rows.begin), skip_to(move->rows.end)}; !cells.empty()) {
        visit(cells, move->to - move->rows.begin);
      }
    }
  }

  // Copies the values of consecutive cells over those from `first` on.
  void copy_values(const Column& from, Range cells, size_t first);

  // Whether cell i is in row i.
  bool is_gapless() const { return rows.empty() || rows.back() + size_t{1} == rows.size(); }

  // The type of those cells, or of all, if they share one. There must be some.
  std::optional<Type> uniform_type(Range cells) const;
  std::optional<Type> uniform_type() const { return uniform_type({0, types.size()}); }
};

inline void Column::copy_values(const Column& from, Range cells, size_t first) {
  if (cells.size() == 1) {  // as where inputs alternate; it is not worth two calls
    types[first] = from.types[cells.begin];
    bits[first] = from.bits[cells.begin];
  } else {
    std::memcpy(&types[first], &from.types[cells.begin], cells.size() * sizeof(Type));
    std::memcpy(&bits[first], &from.bits[cells.begin], cells.size() * sizeof(int64_t));
  }
  for (size_t i = 0; !from.text.empty() && i < cells.size(); ++i) {
    if (types[first + i] == Type::text) {
      bits[first + i] = keep_text(from.value(cells.begin + i).text);
    }
  }
}

// Rows in key order, each key once, as columns. It is what blocks hold and what scans hand out.
class Batch {
 public:
  Array<Nanos> times;
  Array<uint32_t> seqs;
  std::vector<Column> columns;  // sorted by name; none is empty

  size_t size() const { return times.size(); }
  bool empty() const { return times.empty(); }

  size_t device_count() const { return devices_.size(); }
  std::string_view device(size_t index) const {
    const size_t begin = index == 0 ? 0 : devices_[index - 1].name_end;
    return {names_.data() + begin, devices_[index].name_end - begin};
  }
  Range rows_of(size_t index) const {
    return {index == 0 ? 0 : devices_[index - 1].row_end, devices_[index].row_end};
  }

  // Says that the rows from the last device's end up to `row_end` are this device's.
  void extend_device(std::string_view name, size_t row_end);

  // Appends the keys of some of one device's rows in another batch.
  void append_keys(const Batch& from, std::string_view name, Range rows);

  KeyView key(size_t device_index, size_t row) const {
    return {device(device_index), times[row], seqs[row]};
  }
  KeyView first_key() const { return key(0, 0); }
  KeyView last_key() const { return key(device_count() - 1, size() - 1); }

  // The first of one device's rows that is not before (time, seq), or their end.
  size_t first_row_from(Range rows, Nanos time, uint64_t seq) const;

  const Column* find(std::string_view field) const;
  TimeSpan span() const;
  bool has_seqs() const;
  size_t memory_bytes() const;

  // A measure of what it holds, which adds up over any parts of it.
  size_t weight() const;

  // By row: 1 if it has any cell, else 0.
  std::vector<uint8_t> rows_with_cells() const;

  // A copy with only those rows. The ranges rise and do not overlap.
  Batch subset(std::span<const Range> ranges) const;

 private:
  struct DeviceEnd {
    uint32_t name_end;
    uint32_t row_end;
  };
  std::string names_;
  std::vector<DeviceEnd> devices_;
};

// Counts the rows and devices of batches that come in key order.
class KeyCount {
 public:
  void add(const Batch& batch);

  uint64_t rows() const { return rows_; }
  uint64_t devices() const { return devices_; }

 private:
  uint64_t rows_ = 0;
  uint64_t devices_ = 0;
  std::string last_device_;
};

// Appends a range to rising ones, joining it to the last if they touch.
void add_range(std::vector<Range>& ranges, Range range);

// How many they have together.
size_t size_of(std::span<const Range> ranges);

// What puts rising ranges of rows end to end.
std::vector<Move> moves_of(std::span<const Range> ranges);

// The stretches in which `wanted` is not 0.
std::vector<Range> ranges_of(std::span<const uint8_t> wanted);

}  // namespace tablesalt
