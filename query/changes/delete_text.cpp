#include "query/changes/delete_text.h"

#include <boost/nowide/utf/convert.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/json_text.h"
#include "query/list/event_text.h"

namespace tablesalt {
namespace {

constexpr size_t kDevicesInPart = 64;

const std::vector<std::string>* list_of(const Selection& erased, const DeviceSet& shown) {
  return erased.devices.list() != nullptr ? erased.devices.list() : shown.list();
}

// The least UTF-8 text that is not before `bound`, if there is one. No id lies between the two,
// and JSON can hold only UTF-8.
std::optional<std::string> rounded_up(const std::string& bound) {
  using boost::nowide::utf::convert_string;
  std::u32string text = convert_string<char32_t>(bound.data(), bound.data() + bound.size());
  const auto bytes = [&] { return convert_string<char>(text.data(), text.data() + text.size()); };
  while (!bound.starts_with(bytes())) {
    text.pop_back();
  }
  if (bytes() == bound) {
    return bound;
  }
  constexpr char32_t kSurrogates = 0x800;
  constexpr char32_t kScalars = 0x110000 - kSurrogates;
  for (text.push_back(0); !text.empty(); text.pop_back()) {
    const auto ending_in = [&](char32_t scalar) {
      text.back() = scalar < 0xd800 ? scalar : scalar + kSurrogates;
      return bytes();
    };
    if (ending_in(kScalars - 1) >= bound) {
      char32_t below = 0;
      for (char32_t step = 1 << 20; step > 0; step /= 2) {
        below += below + step < kScalars && ending_in(below + step) < bound ? step : 0;
      }
      return ending_in(below + 1);
    }
  }
  return std::nullopt;
}

void add_text(Bytes& out, std::string_view name, std::string_view text) {
  append_event_key(out, name);
  append_json_string(out, text);
}

void add_texts(Bytes& out, std::string_view name, std::span<const std::string> texts) {
  if (texts.empty()) {
    return;
  }
  append_event_key(out, name);
  for (const std::string& text : texts) {
    out.put(&text == texts.data() ? '[' : ',');
    append_json_string(out, text);
  }
  out.put(']');
}

// Any other prefix is shown as the range that it is.
bool is_prefix(const DeviceSet& range) {
  DeviceSet prefixed;
  prefixed.narrow_to_prefix(range.first());
  return range.first().ends_with('/') && prefixed.end() == range.end() &&
         rounded_up(range.first()) == range.first();
}

void add_range(Bytes& out, const DeviceSet& range) {
  if (is_prefix(range)) {
    add_text(out, "prefix", range.first());
    return;
  }
  const auto first = rounded_up(range.first());
  const auto end = range.end() ? rounded_up(*range.end()) : std::nullopt;
  if (range.is_empty() || !first || first == end) {
    return;
  }
  if (!first->empty()) {
    add_text(out, "start_device", *first);
  }
  if (end) {
    add_text(out, "end_device", *end);
  } else if (first->empty()) {
    add_text(out, "all", "true");
  }
}

// Adds nothing if there are none.
void add_devices(Bytes& out, const Selection& erased, const DeviceSet& shown, size_t part) {
  const auto* const list = list_of(erased, shown);
  if (list == nullptr) {
    DeviceSet range = erased.devices;
    range.intersect(shown);
    add_range(out, range);
    return;
  }
  std::vector<std::string> devices;
  for (size_t i = part * kDevicesInPart; i < std::min(list->size(), (part + 1) * kDevicesInPart);
       ++i) {
    if (const std::string& device = (*list)[i];
        erased.devices.contains(device) && shown.contains(device)) {
      devices.push_back(device);
    }
  }
  add_texts(out, "device", devices);
}

}  // namespace

size_t delete_parts(const Selection& erased, const DeviceSet& shown) {
  const auto* const list = list_of(erased, shown);
  return list != nullptr ? (list->size() + kDevicesInPart - 1) / kDevicesInPart : 1;
}

bool write_delete(Bytes& out, const Selection& erased, const DeviceSet& shown, const Shard& shard,
                  size_t part, Style& style) {
  Bytes members;
  add_devices(members, erased, shown, part);
  if (members.empty()) {
    return false;
  }
  if (shard.count > 1 && erased.devices.list() == nullptr) {
    add_text(members, "shard", fmt::format("{}/{}", shard.index, shard.count));
  }
  if (erased.from != kDawn) {
    append_event_key(members, "from");
    style.append_time(members, erased.from);
  }
  if (erased.to != kDusk) {
    append_event_key(members, "to");
    style.append_time(members, erased.to);
  }
  add_texts(members, "field", erased.fields.names());
  if (const auto& patterns = erased.fields.patterns(); !patterns.empty()) {
    add_text(members, "fields", fmt::to_string(fmt::join(patterns, ",")));
  }
  out.append(R"(,{"op":"delete","parameters":{)");
  out.append(members.view().substr(1));
  out.append("}}");
  return true;
}

}  // namespace tablesalt
