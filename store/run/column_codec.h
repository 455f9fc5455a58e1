#pragma once

#include <span>

#include "store/batch/batch.h"
#include "store/encoding.h"

// One column as a frame of a block. `device_ends` are where each of the block's devices' rows end.
namespace tablesalt {

void put_column(Bytes& out, const Column& column, std::span<const Row> device_ends);

// The cells in `rows`, which are whole devices', with rows counted from their start. There may be
// none. Throws Error(damaged).
Column take_column(Decoder in, std::string_view name, std::span<const Row> device_ends, Range rows);

}  // namespace tablesalt
