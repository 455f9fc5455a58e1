#include "store/labels/label_change.h"

namespace tablesalt {
namespace {

constexpr std::string_view kReplace = "__replace";
constexpr std::string_view kIfMatch = "__if_match";

}  // namespace

std::optional<Error> LabelChange::refusal(const Labels& labels) const {
  if (!if_match || *if_match == labels.etag()) {
    return std::nullopt;
  }
  return stale_labels(device);
}

Error stale_labels(std::string_view device) {
  return Error(Code::stale,
               "the labels of {} do not have the ETag in If-Match; read them again, and send the "
               "ETag of that reply",
               excerpt(device));
}

void LabelChange::apply_to(Labels& labels) const {
  if (replaces) {
    labels.clear();
  }
  for (const Edit& edit : edits) {
    labels.set(edit.name, edit.value);
  }
}

LabelChange label_change(EventRecord event, std::span<const std::string_view> names) {
  LabelChange change{Mutation::device_of(event)};
  event.for_each_cell([&](uint32_t number, const Value& value) {
    const auto text = value.type == Type::text ? std::optional(value.text) : std::nullopt;
    if (names[number] == kReplace) {
      change.replaces = true;
    } else if (names[number] == kIfMatch) {
      change.if_match = text;
    } else {
      change.edits.push_back({names[number], text});
    }
  });
  return change;
}

std::vector<LabelChange> label_changes(const Mutation& mutation) {
  const std::vector<std::string_view> names = mutation.name_list();
  std::vector<LabelChange> changes;
  changes.reserve(mutation.events());
  mutation.for_each_event(
      [&](std::string_view, EventRecord event) { changes.push_back(label_change(event, names)); });
  return changes;
}

void LabelMutationBuilder::add(const LabelChange& change) {
  if (change.replaces) {
    add_cell(kReplace, Value::boolean(true));
  }
  if (change.if_match) {
    add_cell(kIfMatch, Value::string(*change.if_match));
  }
  for (const auto& [name, value] : change.edits) {
    add_cell(name, value ? Value::string(*value) : Value::boolean(false));
  }
  builder_.end_event(change.device, 0, 0);
}

void LabelMutationBuilder::add_cell(std::string_view name, const Value& value) {
  auto known = numbers_.find(name);
  if (known == numbers_.end()) {
    known = numbers_.emplace(name, builder_.add_name(name)).first;
  }
  builder_.add_cell(known->second, value);
}

}  // namespace tablesalt
