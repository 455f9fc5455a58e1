#pragma once

#include <memory>
#include <vector>

#include "store/batch/merge.h"
#include "store/run/run_index.h"

namespace tablesalt {

// Rows as compressed blocks in memory: a reader's own small copy of what it needs from memtables.
class PackedRows {
 public:
  PackedRows() = default;
  explicit PackedRows(Merge rows);

  static std::unique_ptr<Source> source(std::shared_ptr<const PackedRows> rows,
                                        std::shared_ptr<const Selection> selection);

  Extent extent() const { return extent_; }
  size_t memory_bytes() const { return pack_.size() + blocks_.size() * sizeof(BlockEntry); }

 private:
  class Reader;

  Bytes pack_;
  std::vector<BlockEntry> blocks_;
  Extent extent_;
};

}  // namespace tablesalt
