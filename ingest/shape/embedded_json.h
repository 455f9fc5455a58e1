#pragma once

#include <memory>
#include <string_view>

#include "ingest/shape/json_node.h"

namespace tablesalt {

// The object that a string holds as JSON text, with all that it points to. Null if the text is not
// one object within the limits.
std::shared_ptr<const JsonNode> parse_embedded_object(std::string_view text);

}  // namespace tablesalt
