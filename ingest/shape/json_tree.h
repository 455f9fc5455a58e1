#pragma once

#include <simdjson.h>

#include <optional>
#include <vector>

#include "base/error.h"
#include "ingest/shape/json_node.h"

namespace tablesalt {

// Holds one message at a time, so that its parts can be looked up in any order. Its text lives
// until the parser starts another document.
class JsonTree {
 public:
  // Each replaces what the tree held, and checks all of the value.
  simdjson::error_code read(simdjson::ondemand::object& object);
  simdjson::error_code read(simdjson::ondemand::value& value);

  const JsonNode& root() const { return nodes_.front(); }

  // The limit that the message passed, in which case the tree holds only a part of it.
  const std::optional<Error>& excess() const { return excess_; }

 private:
  void clear();
  JsonNode& push(JsonNode::Kind kind, std::string_view key);
  simdjson::error_code add(simdjson::ondemand::value& value, std::string_view key, size_t depth);
  simdjson::error_code add_scalar(simdjson::ondemand::value& value, std::string_view key);
  template <typename Container>
  simdjson::error_code add_nested(Container& container, std::string_view key, size_t depth);
  simdjson::error_code add_children(simdjson::ondemand::object& object, size_t depth);
  simdjson::error_code add_children(simdjson::ondemand::array& array, size_t depth);

  std::vector<JsonNode> nodes_;
  JsonNode dropped_;  // in place of each that is past the limit
  std::optional<Error> excess_;
};

}  // namespace tablesalt
