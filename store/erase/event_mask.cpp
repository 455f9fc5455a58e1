#include "store/erase/event_mask.h"

#include <algorithm>

namespace tablesalt {

void EventMask::apply_some(std::string_view device, std::vector<Memtable::Event>& events) {
  records_.clear();
  if (device > clear_after_ && (!clear_before_ || device < *clear_before_)) {
    return;
  }
  const std::vector<const Tombstone*> tombstones = tombstones_of(device);
  auto kept = events.begin();
  for (Memtable::Event& event : events) {
    if (keep(event, tombstones)) {
      *kept++ = event;
    }
  }
  events.erase(kept, events.end());
}

std::vector<const Tombstone*> EventMask::tombstones_of(std::string_view device) {
  std::vector<const Tombstone*> found;
  std::optional<std::string_view> next;
  clear_after_ = device;
  const std::string successor = clear_after_ + '\0';
  for (const auto& tombstone : tombstones_) {
    const DeviceSet& devices = tombstone->selection.devices;
    if (devices.contains(device)) {
      found.push_back(tombstone.get());
    }
    if (const auto member = devices.seek(successor); member && (!next || member < next)) {
      next = member;
    }
  }
  clear_before_ = next;
  return found;
}

bool EventMask::keep(Memtable::Event& event, const std::vector<const Tombstone*>& tombstones) {
  deleted_.clear();
  for (const Tombstone* tombstone : tombstones) {
    const Selection& selection = tombstone->selection;
    if (tombstone->position > event.origin->position &&
        selection.overlaps({event.time, event.time})) {
      if (selection.fields.is_all()) {
        return false;
      }
      deleted_.push_back(&selection.fields);
    }
  }
  return deleted_.empty() || !event.record.has_cells() || keep_other_fields(event);
}

bool EventMask::keep_other_fields(Memtable::Event& event) {
  record_.clear();
  record_.append(event.record.bytes().substr(0, kRecordHeaderBytes));
  event.record.for_each_cell([&](uint32_t number, const Value& value) {
    const std::string_view name = event.origin->fields[number].name;
    if (std::ranges::none_of(deleted_, [&](const FieldSet* set) { return set->contains(name); })) {
      record_.end_at(write_cell(record_.room(kCellRoom + value.text.size()), number, value));
    }
  });
  if (record_.size() < event.record.bytes().size()) {
    EventRecord::write_header(record_.data(), record_.size(), event.time, event.record.seq());
    event.record = EventRecord(records_.emplace_back(record_.view()).data());
  }
  return event.record.has_cells();
}

}  // namespace tablesalt
