#include "store/erase/strikeout.h"

#include <algorithm>

namespace tablesalt {
namespace {

constexpr auto kStruck = static_cast<Type>(0xff);

void drop_struck_cells(Column& column) {
  if (std::ranges::find(column.types, kStruck) == column.types.end()) {
    return;
  }
  Column kept{column.name};
  kept.resize(column.size() - std::ranges::count(column.types, kStruck));
  for (size_t cell = 0, next = 0; next < kept.size(); ++cell) {
    if (column.types[cell] != kStruck) {
      kept.rows[next] = column.rows[cell];
      kept.copy_values(column, {cell, cell + 1}, next++);
    }
  }
  column = std::move(kept);
}

}  // namespace

void Strikeout::mark(Range rows, Fate fate) {
  if (!rows.empty()) {
    fates_.resize(batch_.size());
  }
  for (size_t row = rows.begin; row < rows.end; ++row) {
    fates_[row] = std::max(fates_[row], fate);
  }
}

void Strikeout::strike_cells(size_t column, Range rows) {
  Column& struck = batch_.columns[column];
  const Range cells = struck.cells_in(rows);
  for (size_t cell = cells.begin; cell < cells.end; ++cell) {
    struck.types[cell] = kStruck;
    mark({struck.rows[cell], struck.rows[cell] + size_t{1}}, Fate::gone_if_empty);
  }
}

Batch Strikeout::finish() && {
  if (fates_.empty()) {
    return std::move(batch_);
  }
  std::ranges::for_each(batch_.columns, drop_struck_cells);
  std::erase_if(batch_.columns, [](const Column& column) { return column.size() == 0; });
  std::vector<uint8_t> wanted = batch_.rows_with_cells();
  for (size_t row = 0; row < wanted.size(); ++row) {
    wanted[row] =
        fates_[row] == Fate::gone_if_empty ? wanted[row] : uint8_t{fates_[row] == Fate::kept};
  }
  return std::ranges::find(wanted, 0) == wanted.end() ? std::move(batch_)
                                                      : batch_.subset(ranges_of(wanted));
}

}  // namespace tablesalt
