#pragma once

#include <vector>

#include "store/batch/batch.h"

namespace tablesalt {

// A batch's cells by row, for output that goes a row at a time.
class RowCells {
 public:
  RowCells() = default;
  explicit RowCells(const Batch& batch);

  // Whether every row has every column.
  bool dense() const { return starts_.empty(); }

  // Calls visit(column index, cell) for each cell of a row, by rising column.
  template <typename Visit>
  void for_each(size_t row, Visit&& visit) const {
    if (dense()) {
      for (size_t column = 0, end = columns_; column < end; ++column) {
        visit(column, row);
      }
      return;
    }
    for (size_t i = starts_[row], end = starts_[row + 1]; i < end; ++i) {
      visit(size_t{cells_[i].column}, size_t{cells_[i].cell});
    }
  }

 private:
  struct Place {
    uint32_t column;
    Row cell;
  };

  size_t columns_ = 0;
  std::vector<uint32_t> starts_;  // of each row in cells_
  Array<Place> cells_;
};

}  // namespace tablesalt
