#include "query/changes/delete_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/json_text.h"
#include "base/utf8.h"
#include "query/changes/utf8_bound.h"
#include "query/list/event_text.h"

namespace tablesalt {
namespace {

constexpr size_t kDevicesInPart = 64;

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
  return range.first().ends_with('/') && prefixed.end() == range.end() && is_utf8(range.first());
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

}  // namespace

DeleteText::DeleteText(Selection erased, DeviceSet shown, const Shard& shard)
    : erased_(std::move(erased)), shown_(std::move(shown)), shard_(shard) {
  if (const auto* const listed = erased_.devices.list()) {
    end_ = listed->size();
  } else if (const auto* const asked = shown_.list()) {
    for (auto device = std::ranges::lower_bound(*asked, erased_.devices.first());
         device != asked->end() && erased_.devices.contains(*device); ++device) {
      if (is_utf8(*device)) {
        hashed_.emplace_back(stable_hash(*device) / 2, *device);  // halved, so that there is an end
      }
    }
    std::ranges::sort(hashed_);
    end_ = hashed_.empty() ? 0 : hashed_.back().first + 1;
  }
}

std::vector<std::string> DeleteText::take_listed(uint64_t& index) const {
  std::vector<std::string> devices;
  for (const uint64_t stop = std::min(end_, index + kDevicesInPart); index < stop; ++index) {
    if (const std::string& device = (*erased_.devices.list())[index]; shown_.contains(device)) {
      devices.push_back(device);
    }
  }
  return devices;
}

// Devices that share a hash come in one part.
std::vector<std::string> DeleteText::take_hashed(uint64_t& index) const {
  std::vector<std::string> devices;
  for (auto next = std::ranges::lower_bound(hashed_, index, {}, &Hashed::first);
       next != hashed_.end() && (devices.size() < kDevicesInPart || next->first < index); ++next) {
    devices.emplace_back(next->second);
    index = next->first + 1;
  }
  std::ranges::sort(devices);
  return devices;
}

// Adds nothing if there are none.
void DeleteText::add_devices(Bytes& out, uint64_t& index) const {
  if (erased_.devices.list() != nullptr) {
    add_texts(out, "device", take_listed(index));
  } else if (shown_.list() != nullptr) {
    add_texts(out, "device", take_hashed(index));
  } else {
    DeviceSet range = erased_.devices;
    range.intersect(shown_);
    add_range(out, range);
    index = end_;
  }
}

bool DeleteText::write(Bytes& out, uint64_t& index, Style& style) const {
  Bytes members;
  add_devices(members, index);
  if (members.empty()) {
    return false;
  }
  if (shard_.count > 1 && erased_.devices.list() == nullptr) {
    add_text(members, "shard", fmt::format("{}/{}", shard_.index, shard_.count));
  }
  if (erased_.from != kDawn) {
    append_event_key(members, "from");
    style.append_time(members, erased_.from);
  }
  if (erased_.to != kDusk) {
    append_event_key(members, "to");
    style.append_time(members, erased_.to);
  }
  add_texts(members, "field", erased_.fields.names());
  if (const auto& patterns = erased_.fields.patterns(); !patterns.empty()) {
    add_text(members, "fields", fmt::to_string(fmt::join(patterns, ",")));
  }
  out.append(R"(,{"op":"delete","parameters":{)");
  out.append(members.view().substr(1));
  out.append("}}");
  return true;
}

}  // namespace tablesalt
