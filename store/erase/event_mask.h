#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "store/erase/tombstone.h"
#include "store/memtable/memtable.h"

namespace tablesalt {

// Applies tombstones to a memtable's events, each of which has a position of its own.
class EventMask {
 public:
  explicit EventMask(Tombstones tombstones) : tombstones_(std::move(tombstones)) {}

  // Takes what is deleted out of one device's events. Those that lose only some readings get a new
  // record, which lives until the next call. It is quickest if the devices rise.
  void apply(std::string_view device, std::vector<Memtable::Event>& events) {
    if (!tombstones_.empty()) {
      apply_some(device, events);
    }
  }

 private:
  void apply_some(std::string_view device, std::vector<Memtable::Event>& events);
  std::vector<const Tombstone*> tombstones_of(std::string_view device);
  bool keep(Memtable::Event& event, const std::vector<const Tombstone*>& tombstones);
  bool keep_other_fields(Memtable::Event& event);

  Tombstones tombstones_;
  std::string clear_after_;                       // no tombstone has a device after this one
  std::optional<std::string> clear_before_ = "";  // and before this one, if there is any
  std::vector<const FieldSet*> deleted_;          // of the event at hand
  Bytes record_;
  std::deque<std::string> records_;
};

}  // namespace tablesalt
