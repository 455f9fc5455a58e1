#pragma once

#include <vector>

#include "store/batch/batch.h"

namespace tablesalt {

// Takes rows and readings out of a batch. A row goes with its last cell.
class Strikeout {
 public:
  explicit Strikeout(Batch batch) : batch_(std::move(batch)) {}

  // It keeps its rows and cells until the end, though not the values of those that are struck.
  const Batch& batch() const { return batch_; }

  void strike_rows(Range rows) { mark(rows, Fate::gone); }
  void strike_cells(size_t column, Range rows);

  // What is left, which may be no rows.
  Batch finish() &&;

 private:
  enum class Fate : uint8_t { kept, gone_if_empty, gone };

  void mark(Range rows, Fate fate);

  Batch batch_;
  std::vector<Fate> fates_;  // by row; empty until one is marked
};

}  // namespace tablesalt
