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

size_t Gather::take(size_t input, std::string_view device, size_t count) {
  Input& from = inputs_[input];
  const Batch& batch = *from.batch;
  const size_t row = from.first_row + from.new_rows.size();
  if (!empty() && batch.times[row] == out_.times.back() &&
      last_key() == KeyView{device, batch.times[row], batch.seqs[row]}) {
    from.new_rows.push_back(static_cast<Row>(out_.size() - 1));
    return 1;
  }
  count = weigh(from, row, std::min(count, kBatchRows - out_.size()));
  for (size_t i = row; i < row + count; ++i) {
    from.new_rows.push_back(static_cast<Row>(out_.size()));
    out_.times.push_back(batch.times[i]);
    out_.seqs.push_back(batch.seqs[i]);
  }
  out_.extend_device(device, out_.size());
  return count;
}

// The parts are of one field, by rising rank, so that later cells overwrite earlier ones.
Column Gather::combine(std::span<const Part> parts) {
  const auto new_row = [](const Part& part, size_t cell) -> size_t {
    return part.input->new_rows[part.column->rows[cell] - part.input->first_row];
  };
  Range rows{kBatchRows, 0};
  for (const Part& part : parts) {
    rows.begin = std::min(rows.begin, new_row(part, part.cells.begin));
    rows.end = std::max(rows.end, new_row(part, part.cells.end - 1) + 1);
  }
  Column out{parts.front().column->name};
  out.resize(rows.size());
  std::ranges::fill(out.types, kNoCell);
  for (const Part& part : parts) {
    const Column& column = *part.column;
    const bool has_text = !column.text.empty();
    for (size_t cell = part.cells.begin; cell < part.cells.end; ++cell) {
      const size_t slot = new_row(part, cell) - rows.begin;
      out.types[slot] = column.types[cell];
      out.bits[slot] = has_text && column.types[cell] == Type::text
                           ? out.keep_text(column.value(cell).text)
                           : column.bits[cell];
    }
  }
  close_gaps(out, rows.begin);
  return out;
}

Batch Gather::finish() {
  std::ranges::sort(inputs_, {}, &Input::rank);
  std::vector<Part> parts;
  for (const Input& input : inputs_) {
    const Range rows{input.first_row, input.first_row + input.new_rows.size()};
    for (const Column& column : input.batch->columns) {
      if (const Range cells = column.cells_in(rows); !cells.empty()) {
        parts.push_back({&input, &column, cells});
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
