#pragma once

#include "query/output/style.h"
#include "store/shard.h"

// A delete as the parameters of DELETE /v1/events, narrowed to the devices that a reader is shown.
namespace tablesalt {

// One that lists many devices comes in parts, so that each fits a request's header.
size_t delete_parts(const Selection& erased, const DeviceSet& shown);

// Appends a comma and that part, unless it is of other devices alone. Returns whether it did.
bool write_delete(Bytes& out, const Selection& erased, const DeviceSet& shown, const Shard& shard,
                  size_t part, Style& style);

}  // namespace tablesalt
