#include "ingest/shape/json_pointer.h"

#include <fmt/format.h>

namespace tablesalt {
namespace {

const JsonNode& element(const JsonNode& array, std::string_view step) {
  size_t index = 0;
  for (const JsonNode& node : array) {
    if (fmt::format_int(index++).c_str() == step) {
      return node;
    }
  }
  return JsonNode::none();
}

}  // namespace

Result<JsonPointer> JsonPointer::parse(std::string_view text) {
  if (!text.starts_with('/')) {
    return Error(Code::bad_parameter, "{} is not a JSON pointer; write it like /meta/id",
                 excerpt(text));
  }
  JsonPointer pointer;
  pointer.text_ = text;
  for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(1)) {
    if (rest.front() == '/') {
      pointer.steps_.emplace_back();
    } else if (rest.front() != '~') {
      pointer.steps_.back() += rest.front();
    } else if (rest.starts_with("~0") || rest.starts_with("~1")) {
      rest.remove_prefix(1);
      pointer.steps_.back() += rest.front() == '0' ? '~' : '/';
    } else {
      return Error(Code::bad_parameter, "{} has a bad escape; in a key, write ~ as ~0 and / as ~1",
                   excerpt(text));
    }
  }
  return pointer;
}

const JsonNode& JsonPointer::find(const JsonNode& message) const {
  const JsonNode* node = &message;
  for (auto step = steps_.begin(); step != steps_.end() && *node; ++step) {
    node = node->kind == JsonNode::Kind::array ? &element(*node, *step) : &(*node)[*step];
  }
  return *node;
}

std::string JsonPointer::field_name() const { return fmt::to_string(fmt::join(steps_, ".")); }

}  // namespace tablesalt
