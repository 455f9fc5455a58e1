#pragma once

#include <optional>
#include <string_view>

#include "ingest/event_writer.h"

namespace tablesalt {

// Bytes that must be readable after a document. The first must not be a comma or a bracket.
constexpr size_t kJsonPadding = kMaxFieldNameBytes + 65;

// Gives `events` the event that a JSON object is, or those that an array holds. If the text is not
// exactly one such document, returns what is wrong with it; the caller then rewinds `events`.
std::optional<std::string_view> read_document(std::string_view json, EventWriter& events);

}  // namespace tablesalt
