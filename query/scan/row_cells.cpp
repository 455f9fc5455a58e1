#include "query/scan/row_cells.h"

#include <algorithm>
#include <numeric>

namespace tablesalt {

RowCells::RowCells(const Batch& batch) : columns_(batch.columns.size()) {
  const auto is_full = [&](const Column& column) { return column.size() == batch.size(); };
  if (std::ranges::all_of(batch.columns, is_full)) {
    return;
  }
  // A counting sort. Filling from the back leaves each row's start where its end was.
  starts_.resize(batch.size() + 1);
  for (const Column& column : batch.columns) {
    for (const Row row : column.rows) {
      ++starts_[row];
    }
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  cells_.resize(starts_.back());
  for (size_t index = columns_; index-- > 0;) {
    const Column& column = batch.columns[index];
    for (size_t cell = 0; cell < column.size(); ++cell) {
      cells_[--starts_[column.rows[cell]]] = {static_cast<uint32_t>(index), static_cast<Row>(cell)};
    }
  }
}

}  // namespace tablesalt
