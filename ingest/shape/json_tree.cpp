#include "ingest/shape/json_tree.h"

#include "base/limits.h"
#include "ingest/event_writer.h"
#include "ingest/json_tokens.h"

namespace tablesalt {

namespace json = simdjson::ondemand;
using simdjson::error_code;
using simdjson::SUCCESS;

error_code JsonTree::read(json::object& object) {
  clear();
  return add_nested(object, {}, 1);
}

error_code JsonTree::read(json::value& value) {
  clear();
  return add(value, {}, 0);
}

void JsonTree::clear() {
  constexpr size_t kUsualValues = 64;
  nodes_.clear();
  nodes_.reserve(kUsualValues);
  excess_.reset();
}

// The caller fills the node in place: copying one that was just written stalls the processor.
JsonNode& JsonTree::push(JsonNode::Kind kind, std::string_view key) {
  if (nodes_.size() == kMaxValuesInMessage) [[unlikely]] {
    if (!excess_) {
      excess_ = Error(Code::event_too_large, "the event has more than {} values; split it",
                      kMaxValuesInMessage);
    }
    return dropped_;
  }
  JsonNode& node = nodes_.emplace_back();
  node.kind = kind;
  node.key = key;
  return node;
}

error_code JsonTree::add(json::value& value, std::string_view key, size_t depth) {
  const char first = *value.raw_json_token().data();
  if (first != '{' && first != '[') {
    return add_scalar(value, key);
  }
  if (depth == kMaxDepth) {
    excess_ = nested_too_deep();
    return SUCCESS;  // On-Demand skips the value without recursion
  }
  if (json::object object; value.get_object().get(object) == SUCCESS) {
    return add_nested(object, key, depth + 1);
  }
  json::array array;
  SIMDJSON_TRY(value.get_array().get(array));
  return add_nested(array, key, depth + 1);
}

error_code JsonTree::add_scalar(json::value& value, std::string_view key) {
  const std::string_view token = trimmed(value.raw_json_token());
  JsonNode& node = push(JsonNode::Kind::scalar, key);
  node.spelling = token;
  if (const char* end = scan_number(token.data(), node.value)) {
    if (end != token.end()) {
      return simdjson::NUMBER_ERROR;
    }
  } else if (token.starts_with('"')) {
    SIMDJSON_TRY(value.get_string().get(node.spelling));
    node.value = Value::string(node.spelling);
  } else if (token == "true" || token == "false") {
    node.value = Value::boolean(token == "true");
  } else if (means_no_reading(token)) {
    node = {.key = key};
  } else {
    return simdjson::TAPE_ERROR;
  }
  return SUCCESS;
}

template <typename Container>
error_code JsonTree::add_nested(Container& container, std::string_view key, size_t depth) {
  constexpr bool kIsObject = std::is_same_v<Container, json::object>;
  const size_t index = nodes_.size();
  push(kIsObject ? JsonNode::Kind::object : JsonNode::Kind::array, key);
  SIMDJSON_TRY(add_children(container, depth));
  if (index < nodes_.size()) {
    nodes_[index].size = nodes_.size() - index;
  }
  return SUCCESS;
}

[[gnu::flatten]] error_code JsonTree::add_children(json::object& object, size_t depth) {
  for (auto member : object) {
    std::string_view key;
    SIMDJSON_TRY(member.unescaped_key().get(key));
    SIMDJSON_TRY(add(member.value_unsafe().value(), key, depth));
  }
  return SUCCESS;
}

error_code JsonTree::add_children(json::array& array, size_t depth) {
  for (auto element : array) {
    json::value value;
    SIMDJSON_TRY(element.get(value));
    SIMDJSON_TRY(add(value, {}, depth));
  }
  return SUCCESS;
}

}  // namespace tablesalt
