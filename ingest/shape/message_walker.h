#pragma once

#include <simdjson.h>

#include "ingest/event_writer.h"

namespace tablesalt {

// Gives `events` the messages of a document, whose text is `text`, in the shape that its options
// have. Memory is bounded by the largest message.
simdjson::error_code walk_messages(simdjson::ondemand::document& document, std::string_view text,
                                   KeyTable& keys, EventWriter& events);

}  // namespace tablesalt
