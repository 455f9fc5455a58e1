#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "store/batch/source.h"
#include "store/selection.h"

namespace tablesalt {

// Where a block is, and enough about it to skip it.
struct BlockEntry {
  Key first;
  Key last;
  TimeSpan span;
  uint32_t rows = 0;
  uint32_t pack = 0;  // the LMDB value that holds it
  uint32_t offset = 0;
  uint32_t size = 0;
};

BlockEntry append_block(Bytes& pack, uint32_t pack_number, const Batch& batch);

// The first block with a key from `from` on that may hold selected rows, or null.
const BlockEntry* find_block(std::span<const BlockEntry> blocks, const Selection& selection,
                             KeyView from);

// Source::read over blocks in key order.
using BlockBytes = std::function<std::string_view(const BlockEntry&)>;
std::optional<Batch> read_blocks(std::span<const BlockEntry> blocks, const Selection& selection,
                                 Key& from, const BlockBytes& bytes_of);

// The blocks of a run, in key order. It is the file's last value.
struct RunIndex {
  std::vector<BlockEntry> rows;
  std::vector<BlockEntry> summary;
  FieldList fields;

  const std::vector<BlockEntry>& of(Part part) const { return part == Part::rows ? rows : summary; }

  Bytes encode() const;
  static RunIndex decode(std::string_view bytes);
};

}  // namespace tablesalt
