#pragma once

#include <string_view>

#include "store/batch/batch.h"
#include "store/selection.h"

// A block is one batch, compressed, with a checksummed frame for its keys and one for each column.
// See docs/formats.md.
namespace tablesalt {

// Appends a batch that has rows.
void put_block(Bytes& out, const Batch& batch);

// The selected rows from `from` on, which may be none. It decodes only the selected fields.
// Throws Error(damaged).
Batch read_block(std::string_view block, const Selection& selection, KeyView from = {});

// How many rows this process has decoded: all those of each block that it read.
uint64_t rows_decoded();

}  // namespace tablesalt
