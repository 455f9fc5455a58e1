#pragma once

#include "base/bytes.h"
#include "ingest/event_writer.h"

namespace tablesalt {

// Reads a body that is an object, an array of objects, or a sequence of either. A bad event or a
// broken line costs only itself. Throws Error(bad_json) if a document of several lines is broken,
// and Error(too_large). It adds padding to `body`.
Parsed parse_json_body(Bytes& body, const WriteOptions& options, Stamper& stamper);

}  // namespace tablesalt
