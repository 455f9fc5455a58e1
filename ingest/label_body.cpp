#include "ingest/label_body.h"

#include <simdjson.h>

#include <algorithm>
#include <string>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "ingest/device_id.h"
#include "ingest/json_framing.h"
#include "store/labels/label_change.h"

namespace tablesalt {
namespace {

namespace json = simdjson::dom;
using simdjson::SUCCESS;

constexpr size_t kMaxObjectBytes = 1 * MiB;

std::string_view without_mark(std::string_view body) { return body.substr(mark_bytes(body)); }

// The object lives until the parser's next use.
json::object parse_object(json::parser& parser, std::string_view text) {
  if (text.size() > kMaxObjectBytes) {
    throw Error(Code::too_large, "one device's labels may take {} bytes of JSON", kMaxObjectBytes);
  }
  json::object object;
  if (text.empty() || parser.parse(text.data(), text.size()).get(object) != SUCCESS) {
    throw Error(Code::bad_json, "{} is not one JSON object", excerpt(text));
  }
  return object;
}

LabelChange::Edit edit_of(std::string_view name, json::element value) {
  if (const auto error = check_label_name(name)) {
    throw Error(*error);
  }
  std::string_view text;
  if (value.is_null()) {
    return {name, std::nullopt};
  }
  if (value.get(text) != SUCCESS) {
    throw Error(Code::bad_label, "the value of the label {} must be a string", excerpt(name));
  }
  if (text.size() > kMaxLabelValueBytes) {
    throw Error(Code::bad_label, "the value of the label {} has {} bytes; it may have {}",
                excerpt(name), text.size(), kMaxLabelValueBytes);
  }
  return {name, text};
}

std::vector<LabelChange::Edit> edits_of(json::object labels) {
  std::vector<LabelChange::Edit> edits;
  size_t set = 0;
  for (const auto [name, value] : labels) {
    set += edits.emplace_back(edit_of(name, value)).value ? 1 : 0;
    if (std::max(set, edits.size() - set) > kMaxLabels) {
      throw Error(Code::bad_label, "a device may have {} labels", kMaxLabels);
    }
  }
  return edits;
}

std::string device_of(json::object merge) {
  std::string device;
  json::element given;
  if (merge["device"].get(given) != SUCCESS ||
      !(given.is_string() || given.is_int64() || given.is_uint64())) {
    throw Error(Code::bad_device, "it needs the key device, with a string or an integer");
  }
  device = given.is_string() ? given.get_string().value() : simdjson::minify(given);
  if (const auto error = check_device(device)) {
    throw Error(*error);
  }
  return device;
}

// Returns how much it counts towards kLabelsInMutation.
size_t add_merge(LabelMutationBuilder& builder, json::object merge) {
  const std::string device = device_of(merge);
  json::object labels;
  if (merge["labels"].get(labels) != SUCCESS || merge.size() != 2) {
    throw Error(Code::bad_json, "it must have the keys device and labels, an object, and no other");
  }
  builder.add({device, edits_of(labels)});
  return std::max<size_t>(labels.size(), 1);
}

}  // namespace

Labels parse_labels(std::string_view body) {
  json::parser parser;
  Labels labels;
  for (const auto& [name, value] : edits_of(parse_object(parser, without_mark(body)))) {
    labels.set(name, value);
  }
  return labels;
}

std::vector<Mutation> parse_label_merges(std::string_view body) {
  body = without_mark(body);
  json::parser parser;
  std::vector<Mutation> mutations;
  LabelMutationBuilder builder;
  size_t labels = 0;
  for (size_t at = 0; (at = body.find_first_not_of(" \t\r\n", at)) != std::string_view::npos;) {
    const std::string_view text = body.substr(at, find_document_end(body.substr(at)).offset);
    try {
      labels += add_merge(builder, parse_object(parser, text));
    } catch (const Error& error) {
      throw Error(error.code(), "line {}: {}; nothing was stored",
                  std::ranges::count(body.substr(0, at), '\n') + 1, error.message());
    }
    at += text.size();
    if (labels >= kLabelsInMutation) {
      mutations.push_back(std::exchange(builder, {}).finish());
      labels = 0;
    }
  }
  if (labels > 0) {
    mutations.push_back(std::move(builder).finish());
  }
  return mutations;
}

}  // namespace tablesalt
