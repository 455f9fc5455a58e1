#include "ingest/shape/embedded_json.h"

#include "ingest/shape/json_tree.h"

namespace tablesalt {

std::shared_ptr<const JsonNode> parse_embedded_object(std::string_view text) {
  struct Owner {
    simdjson::padded_string text;
    simdjson::ondemand::parser parser;
    JsonTree tree;
  };
  if (text.empty()) {
    return nullptr;
  }
  const auto owner = std::make_shared<Owner>();
  owner->text = simdjson::padded_string(text);
  simdjson::ondemand::document document;
  simdjson::ondemand::object object;
  if (owner->parser.iterate(owner->text).get(document) != simdjson::SUCCESS ||
      document.get_object().get(object) != simdjson::SUCCESS ||
      owner->tree.read(object) != simdjson::SUCCESS || owner->tree.excess() ||
      document.current_location().error() != simdjson::OUT_OF_BOUNDS) {
    return nullptr;
  }
  return {owner, &owner->tree.root()};
}

}  // namespace tablesalt
