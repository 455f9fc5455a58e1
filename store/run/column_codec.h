#pragma once

#include <span>

#include "store/batch/batch.h"
#include "store/encoding.h"

// One column as a frame of a block. `device_ends` are where each of the block's devices' rows end.
namespace tablesalt {

void put_column(Bytes& out, const Column& column, std::span<const Row> device_ends);

// The rows that are wanted of a block, in the form for full columns and in that for sparse ones.
struct WantedRows {
  std::vector<Range> ranges;
  std::vector<Move> moves = moves_of(ranges);
};

// The cells in those rows, numbered as if there were no others. There may be none.
// Throws Error(damaged).
Column take_column(Decoder in, std::string_view name, std::span<const Row> device_ends,
                   const WantedRows& rows);

}  // namespace tablesalt
