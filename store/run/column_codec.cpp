#include "store/run/column_codec.h"

#include <algorithm>
#include <numeric>

#include "store/run/integers.h"

namespace tablesalt {
namespace {

constexpr uint8_t kMixedTypes = 0xff;

// Where each device's cells end, for the devices that have any.
Array<Row> series_ends(const Column& column, const Batch& keys) {
  if (column.size() == keys.size()) {
    return device_ends(keys);
  }
  Array<Row> ends;
  for (size_t cell = 0; cell < column.size();) {
    const size_t device_end = keys.rows_of(keys.device_of(column.rows[cell])).end;
    while (cell < column.size() && column.rows[cell] < device_end) {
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

void take_rows(Decoder& in, Column& column, size_t row_count) {
  column.resize(in.count(row_count));
  require(column.size() > 0, "a column is empty");
  if (column.size() == row_count) {
    std::iota(column.rows.begin(), column.rows.end(), Row{0});
    return;
  }
  take_integers(in, column.bits);
  uint64_t row = 0;
  for (size_t cell = 0; cell < column.size(); ++cell) {
    const auto gap = static_cast<uint64_t>(column.bits[cell]);
    require(gap < row_count - row && (gap > 0 || cell == 0), "a cell is in no row");
    column.rows[cell] = static_cast<Row>(row += gap);
  }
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

void take_types(Decoder& in, Column& column) {
  const auto checked = [](uint64_t type) {
    require(type <= static_cast<uint64_t>(Type::text), "a cell has an unknown type");
    return static_cast<Type>(type);
  };
  if (const auto type = in.fixed<uint8_t>(); type != kMixedTypes) {
    std::ranges::fill(column.types, checked(type));
    return;
  }
  take_integers(in, column.bits);
  std::ranges::transform(column.bits, column.types.begin(), checked);
}

bool has_text(const Column& column) {
  return std::memchr(column.types.data(), static_cast<int>(Type::text), column.size()) != nullptr;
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
  for (size_t cell = 0; cell < column.size(); ++cell) {
    if (column.types[cell] == Type::text) {
      const auto size = static_cast<uint64_t>(column.bits[cell]);
      require(size <= column.text.size() - offset, "a text is out of bounds");
      column.bits[cell] = static_cast<int64_t>(offset << 32 | size);
      offset += size;
    }
  }
}

void put_stored(Bytes& out, const Column& column, const Batch& keys) {
  put_rows(out, column, keys.size());
  put_types(out, column);
  put_series(out, column.bits, series_ends(column, keys));
  if (has_text(column)) {
    put_text(out, column.text);
  }
}

}  // namespace

void put_column(Bytes& out, const Column& column, const Batch& keys) {
  if (column.uniform_type() && column.text.empty()) {
    put_stored(out, column, keys);
  } else {
    put_stored(out, stored_form(column), keys);
  }
}

Column take_column(Decoder in, std::string_view name, const Batch& keys) {
  Column column{std::string(name)};
  take_rows(in, column, keys.size());
  take_types(in, column);
  take_series(in, column.bits, series_ends(column, keys));
  if (has_text(column)) {
    column.text = take_text(in);
    place_text(column);
  }
  return column;
}

Array<Row> device_ends(const Batch& keys) {
  Array<Row> ends(keys.device_count());
  for (size_t device = 0; device < ends.size(); ++device) {
    ends[device] = static_cast<Row>(keys.rows_of(device).end);
  }
  return ends;
}

}  // namespace tablesalt
