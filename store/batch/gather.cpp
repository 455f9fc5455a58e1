#include "store/batch/gather.h"

#include <algorithm>
#include <numeric>

namespace tablesalt {
namespace {

constexpr size_t kMaxInputBytes = 24 * MiB;
constexpr auto kNoCell = static_cast<Type>(0xff);

std::vector<size_t> uneven_row_weights(const Batch& batch) {
  const auto even = [&](const Column& column) {
    return column.size() == batch.size() && column.text.empty();
  };
  if (std::ranges::all_of(batch.columns, even)) {
    return {};
  }
  std::vector<size_t> weights(batch.size());
  for (const Column& column : batch.columns) {
    for (size_t cell = 0; cell < column.size(); ++cell) {
      weights[column.rows[cell]] += kCellWeight + column.value(cell).text.size();
    }
  }
  return weights;
}

// Turns a column with a slot for each row from `first_row` on into one with a cell for each
// reading.
void close_gaps(Column& column, size_t first_row) {
  if (std::memchr(column.types.data(), static_cast<int>(kNoCell), column.size()) == nullptr) {
    std::iota(column.rows.begin(), column.rows.end(), static_cast<Row>(first_row));
    return;
  }
  size_t count = 0;
  for (size_t slot = 0; slot < column.size(); ++slot) {
    if (column.types[slot] != kNoCell) {
      column.rows[count] = static_cast<Row>(first_row + slot);
      column.types[count] = column.types[slot];
      column.bits[count++] = column.bits[slot];
    }
  }
  const bool mostly_gaps = count < column.size() / 2;
  column.resize(count);
  if (mostly_gaps) {
    column = Column(column);  // the copy has no spare capacity
  }
}

}  // namespace

size_t Gather::open(std::shared_ptr<const Batch> batch, size_t first_row, size_t rank) {
  input_bytes_ += batch->memory_bytes();
  auto weights = uneven_row_weights(*batch);
  inputs_.push_back({std::move(batch), rank, first_row, {}, std::move(weights)});
  return inputs_.size() - 1;
}

bool Gather::full() const {
  return out_.size() >= kBatchRows || weight_ >= kBatchWeight || input_bytes_ >= kMaxInputBytes;
}

// A new device is taken to have as many rows as the last.
bool Gather::has_room_for(std::string_view device) const {
  const size_t last = out_.device_count() - 1;
  return !full() && (!ends_before_device(out_.size(), out_.rows_of(last).size()) ||
                     device == out_.device(last));
}

// Counts the weight of as many of the rows as fit, and returns how many those are.
size_t Gather::weigh(const Input& input, size_t row, size_t count) {
  if (input.row_weights.empty()) {
    const size_t each = 1 + input.batch->columns.size() * kCellWeight;
    if (weight_ + count * each > kBatchWeight) {
      count = std::min(count, 1 + (kBatchWeight - std::min(weight_, kBatchWeight)) / each);
    }
    weight_ += count * each;
    return count;
  }
  size_t taken = 0;
  do {
    weight_ += input.row_weights[row + taken++];
  } while (taken < count && weight_ < kBatchWeight);
  return taken;
}

void Gather::move_rows(Input& input, size_t count, size_t to) {
  const size_t first = std::exchange(input.next_row, input.next_row + count);
  if (!input.moves.empty() && input.moves.back().to + input.moves.back().rows.size() == to) {
    input.moves.back().rows.end = input.next_row;
  } else {
    input.moves.push_back({{first, input.next_row}, to});
  }
}

size_t Gather::take(size_t input, std::string_view device, size_t count) {
  Input& from = inputs_[input];
  const Batch& batch = *from.batch;
  const size_t row = from.next_row;
  if (!empty() && batch.times[row] == out_.times.back() &&
      last_key() == KeyView{device, batch.times[row], batch.seqs[row]}) {
    move_rows(from, 1, out_.size() - 1);
    return 1;
  }
  count = weigh(from, row, std::min(count, kBatchRows - out_.size()));
  move_rows(from, count, out_.size());
  out_.append_keys(batch, device, {row, row + count});
  return count;
}

// The parts are of one field, by rising rank, so that later cells overwrite earlier ones.
Column Gather::combine(std::span<const Part> parts) {
  Range rows{kBatchRows, 0};
  for (const Part& part : parts) {
    rows = {std::min(rows.begin, part.new_rows.begin), std::max(rows.end, part.new_rows.end)};
  }
  Column out{parts.front().column->name};
  out.resize(rows.size());
  std::ranges::fill(out.types, kNoCell);
  for (const Part& part : parts) {
    const Column& column = *part.column;
    column.for_each_moved(part.input->moves, [&](Range cells, size_t shift) {
      const bool in_a_row =
          column.rows[cells.end - 1] - column.rows[cells.begin] + 1U == cells.size();
      const size_t step = in_a_row ? cells.size() : 1;
      for (size_t cell = cells.begin; cell < cells.end; cell += step) {
        out.copy_values(column, {cell, cell + step}, column.rows[cell] + shift - rows.begin);
      }
    });
  }
  close_gaps(out, rows.begin);
  return out;
}

Batch Gather::finish() {
  std::ranges::sort(inputs_, {}, &Input::rank);
  std::vector<Part> parts;
  for (const Input& input : inputs_) {
    const auto new_row = [&](size_t row) {
      const Move& move = *std::ranges::partition_point(
          input.moves, [&](const Move& other) { return other.rows.end <= row; });
      return move.to + row - move.rows.begin;
    };
    const Range rows{input.moves.empty() ? input.next_row : input.moves.front().rows.begin,
                     input.next_row};
    for (const Column& column : input.batch->columns) {
      if (const Range cells = column.cells_in(rows); !cells.empty()) {
        parts.push_back(
            {&input,
             &column,
             {new_row(column.rows[cells.begin]), new_row(column.rows[cells.end - 1]) + 1}});
      }
    }
  }
  const auto name_of_part = [](const Part& part) -> std::string_view { return part.column->name; };
  std::ranges::sort(parts, {},
                    [&](const Part& part) { return std::pair(name_of_part(part), part.input); });
  for (auto first = parts.begin(); first != parts.end();) {
    const auto end = std::find_if(first, parts.end(), [&](const Part& part) {
      return name_of_part(part) != name_of_part(*first);
    });
    out_.columns.push_back(combine({first, end}));
    first = end;
  }
  return std::exchange(*this, {}).out_;
}

}  // namespace tablesalt
