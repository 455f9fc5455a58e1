#pragma once

#include "store/batch/batch.h"
#include "store/encoding.h"

// One column as a frame of a block. `keys` is the batch that the column belongs to; only its rows
// and devices are used.
namespace tablesalt {

void put_column(Bytes& out, const Column& column, const Batch& keys);

// Throws Error(damaged).
Column take_column(Decoder in, std::string_view name, const Batch& keys);

// Where each device's rows end.
Array<Row> device_ends(const Batch& keys);

}  // namespace tablesalt
