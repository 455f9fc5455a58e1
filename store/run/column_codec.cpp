#include "store/run/column_codec.h"

#include <algorithm>
#include <numeric>

#include "store/run/compression.h"
#include "store/run/integers.h"

namespace tablesalt {
namespace {

constexpr uint8_t kMixedTypes = 0xff;

// Where each device's cells end, for the devices that have any.
Array<Row> series_ends(std::span<const Row> rows, std::span<const Row> device_ends) {
  Array<Row> ends;
  auto device_end = device_ends.begin();
  for (size_t cell = 0; cell < rows.size();) {
    device_end = std::upper_bound(device_end, device_ends.end(), rows[cell]);
    while (cell < rows.size() && rows[cell] < *device_end) {
      ++cell;
    }
    ends.push_back(static_cast<Row>(cell));
  }
  return ends;
}

// Gives 21, 21.5 and 21.55 one scale, so that their steps are small. A decimal that would grow too
// large keeps its own.
void align_scales(Array<Type>& types, Array<int64_t>& bits) {
  Type finest = Type::integer;
  for (const Type type : types) {
    finest = std::max(finest, is_decimal(type) ? type : Type::integer);
  }
  for (size_t cell = 0; cell < types.size(); ++cell) {
    int64_t scaled = 0;
    if (is_decimal(types[cell]) &&
        !__builtin_mul_overflow(bits[cell], kPowersOfTen[scale_of(finest) - scale_of(types[cell])],
                                &scaled) &&
        scaled < kMantissaLimit && scaled > -kMantissaLimit) {
      types[cell] = finest;
      bits[cell] = scaled;
    }
  }
}

void put_rows(Bytes& out, const Column& column, size_t row_count) {
  put_varint(out, column.size());
  if (column.size() < row_count) {
    Array<int64_t> gaps(column.size());
    std::adjacent_difference(column.rows.begin(), column.rows.end(), gaps.begin());
    put_integers(out, gaps);
  }
}

// For a column that lacks some rows.
Array<Row> take_rows(Decoder& in, size_t cells, size_t row_count) {
  Array<int64_t> gaps(cells);
  take_integers(in, gaps);
  Array<Row> rows(cells);
  uint64_t row = 0;
  for (size_t cell = 0; cell < cells; ++cell) {
    const auto gap = static_cast<uint64_t>(gaps[cell]);
    require(gap < row_count - row && (gap > 0 || cell == 0), "a cell is in no row");
    rows[cell] = static_cast<Row>(row += gap);
  }
  return rows;
}

void put_types(Bytes& out, const Column& column) {
  if (const auto type = column.uniform_type()) {
    out.put(*type);
    return;
  }
  out.put(kMixedTypes);
  Array<int64_t> types(column.size());
  std::ranges::transform(column.types, types.begin(), scale_of);
  put_integers(out, types);
}

Array<Type> take_types(Decoder& in, size_t cells) {
  const auto checked = [](uint64_t type) {
    require(type <= static_cast<uint64_t>(Type::text), "a cell has an unknown type");
    return static_cast<Type>(type);
  };
  Array<Type> types(cells);
  if (const auto type = in.fixed<uint8_t>(); type != kMixedTypes) {
    std::ranges::fill(types, checked(type));
    return types;
  }
  Array<int64_t> numbers(cells);
  take_integers(in, numbers);
  std::ranges::transform(numbers, types.begin(), checked);
  return types;
}

bool has_text(const Column& column) {
  return std::memchr(column.types.data(), static_cast<int>(Type::text), column.types.size()) !=
         nullptr;
}

// The column as it is stored: decimals aligned, and each text's size in place of its bits.
Column stored_form(const Column& column) {
  Column stored{{}, column.rows, column.types, column.bits};
  align_scales(stored.types, stored.bits);
  for (size_t cell = 0; !column.text.empty() && cell < column.size(); ++cell) {
    if (column.types[cell] == Type::text) {
      stored.bits[cell] = static_cast<uint32_t>(stored.keep_text(column.value(cell).text));
    }
  }
  return stored;
}

void place_text(Column& column) {
  uint64_t offset = 0;
  for (size_t cell = 0; cell < column.types.size(); ++cell) {
    if (column.types[cell] == Type::text) {
      const auto size = static_cast<uint64_t>(column.bits[cell]);
      require(size <= column.text.size() - offset, "a text is out of bounds");
      column.bits[cell] = static_cast<int64_t>(offset << 32 | size);
      offset += size;
    }
  }
}

void put_stored(Bytes& out, const Column& column, std::span<const Row> device_ends) {
  put_rows(out, column, device_ends.back());
  put_types(out, column);
  if (column.size() == device_ends.back()) {
    put_series(out, column.bits, device_ends);
  } else {
    put_series(out, column.bits, series_ends(column.rows, device_ends));
  }
  if (has_text(column)) {
    put_text(out, column.text);
  }
}

template <typename T>
void keep_only(Array<T>& items, std::span<const Range> kept) {
  size_t count = 0;
  for (const Range range : kept) {
    std::memmove(&items[count], &items[range.begin], range.size() * sizeof(T));
    count += range.size();
  }
  items.resize(count);
}

// Drops a sparse column's other rows and renumbers these. Gives the cells that they were.
std::vector<Range> keep_rows(Column& column, std::span<const Move> moves) {
  std::vector<Range> cells;
  Array<Row> rows;
  rows.reserve(column.size());
  column.for_each_moved(moves, [&](Range moved, size_t shift) {
    add_range(cells, moved);
    for (size_t cell = moved.begin; cell < moved.end; ++cell) {
      rows.push_back(static_cast<Row>(column.rows[cell] + shift));
    }
  });
  column.rows = std::move(rows);
  return cells;
}

// A text's place follows from the sizes of all before it, so all are taken.
void take_with_text(Decoder& in, Column& column, std::span<const Row> ends,
                    std::span<const Range> cells) {
  Column all{.types = column.types, .bits = Array<int64_t>(ends.back())};
  take_series(in, all.bits, ends, std::array{Range{0, ends.back()}});
  all.text = take_text(in);
  place_text(all);
  column.resize(column.size());
  for (size_t count = 0; const Range range : cells) {
    column.copy_values(all, range, std::exchange(count, count + range.size()));
  }
}

// For a column that has the rows of those cells.
void take_values(Decoder& in, Column& column, std::span<const Row> ends,
                 std::span<const Range> cells) {
  column.types = take_types(in, ends.back());
  if (has_text(column)) {
    take_with_text(in, column, ends, cells);
    return;
  }
  keep_only(column.types, cells);
  column.bits.resize(column.size());
  take_series(in, column.bits, ends, cells);
}

}  // namespace

void put_column(Bytes& out, const Column& column, std::span<const Row> device_ends) {
  if (column.uniform_type() && column.text.empty()) {
    put_stored(out, column, device_ends);
  } else {
    put_stored(out, stored_form(column), device_ends);
  }
}

Column take_column(Decoder in, std::string_view name, std::span<const Row> device_ends,
                   const WantedRows& rows) {
  Column column{std::string(name)};
  const size_t count = in.count(device_ends.back());
  require(count > 0, "a column is empty");
  if (count == device_ends.back()) {
    column.rows.resize(size_of(rows.ranges));
    std::iota(column.rows.begin(), column.rows.end(), Row{0});
    take_values(in, column, device_ends, rows.ranges);
    return column;
  }
  column.rows = take_rows(in, count, device_ends.back());
  const Array<Row> ends = series_ends(column.rows, device_ends);
  if (const std::vector<Range> cells = keep_rows(column, rows.moves); !cells.empty()) {
    take_values(in, column, ends, cells);
  }
  return column;
}

}  // namespace tablesalt
