#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "ingest/shape/json_node.h"

namespace tablesalt {

// A place in a message, as RFC 6901 writes it: `/meta/id`, `/readings/0`.
class JsonPointer {
 public:
  static Result<JsonPointer> parse(std::string_view text);

  // JsonNode::none() if the message has nothing there.
  const JsonNode& find(const JsonNode& message) const;

  const std::string& text() const { return text_; }

  // What flattening calls that place: `meta.id`.
  std::string field_name() const;

 private:
  std::string text_;
  std::vector<std::string> steps_;
};

}  // namespace tablesalt
