#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "ingest/presets/presets.h"
#include "ingest/shape/message_writer.h"

namespace tablesalt {
namespace {

constexpr size_t kMaxDeviceTags = 16;

using Tags = std::vector<const JsonNode*>;

Tags in_key_order(const JsonNode& tags) {
  Tags sorted;
  for (const JsonNode& tag : tags) {
    if (tag.is_scalar()) {
      sorted.push_back(&tag);
    }
  }
  std::ranges::sort(sorted, {}, [](const JsonNode* tag) { return std::pair(tag->key, tag); });
  return sorted;
}

std::string joined(const Tags& tags, std::string_view separator) {
  std::string text;
  for (std::string_view lead; const JsonNode* tag : tags) {
    text.append(std::exchange(lead, separator)).append(tag->spelling);
  }
  return text;
}

// Takes the tags that name the device out of `tags`.
Tags take_device_tags(const JsonNode& metric, std::span<const std::string> names, Tags& tags,
                      MessageWriter& out) {
  Tags taken;
  if (out.shape().device) {
    taken = {&out.shape().device->find(metric)};
  } else if (!names.empty()) {
    for (const std::string& name : names) {
      taken.push_back(&metric["tags"][name]);
      if (!taken.back()->is_scalar()) {
        out.refuse(Error(Code::bad_device, "the metric lacks the device_tag {}", excerpt(name)));
      }
    }
  } else if (const JsonNode& device = metric["tags"]["device"]) {
    taken = {&device};
  } else {
    return std::exchange(tags, {});
  }
  for (const JsonNode* tag : taken) {
    std::erase(tags, tag);
  }
  return taken;
}

void read_metric(const JsonNode& metric, std::span<const std::string> device_tags,
                 MessageWriter& out) {
  const JsonNode& name = metric["name"];
  const JsonNode& fields = out.fields_or(metric["fields"]);
  if (!name.is_text() || !fields) {
    out.refuse(Error(Code::bad_event, "it is not a metric of Telegraf: it needs name and fields"));
  }
  Tags tags = in_key_order(metric["tags"]);
  const std::string id = joined(take_device_tags(metric, device_tags, tags, out), "/");
  // The other tags go into the names, so that no two series overwrite each other.
  tags.insert(tags.begin(), &name);
  out.add(joined(tags, "."), fields);
  out.end(id.empty() ? JsonNode() : JsonNode::of(Value::string(id)), metric["timestamp"]);
}

}  // namespace

Preset telegraf_preset(Parameters& parameters) {
  const auto given = parameters.take_all("device_tag");
  if (given.size() > kMaxDeviceTags) {
    throw Parameters::refusal("device_tag",
                              fmt::format("give it at most {} times", kMaxDeviceTags));
  }
  // Shared, since the function is copied for each line of a body.
  const auto tags = std::make_shared<const std::vector<std::string>>(given.begin(), given.end());
  return {.read = [tags](const JsonNode& metric,
                         MessageWriter& out) { read_metric(metric, *tags, out); },
          .batch_key = "metrics"};
}

}  // namespace tablesalt
