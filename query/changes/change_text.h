#pragma once

#include <optional>
#include <string>
#include <vector>

#include "query/changes/delete_text.h"
#include "query/output/style.h"
#include "store/history.h"
#include "store/selection.h"

namespace tablesalt {

// Writes the changes that mutations make to some devices as JSON, each in the form that a public
// route takes.
class ChangeText {
 public:
  ChangeText(DeviceSet devices, Shard shard, Style style)
      : devices_(std::move(devices)), shard_(shard), style_(style) {}

  // Returns the index at which its changes end. It must live while they are written.
  uint64_t set_commit(const Committed& commit);

  // Appends a comma and the change at an earlier index, unless it is to other devices, and moves
  // `index` past it. Returns whether it appended.
  bool write(Bytes& out, uint64_t& index);

 private:
  struct KeyText {
    size_t offset = 0;  // of `,"name":` in keys_
    size_t size = 0;    // 0 until it is needed
  };

  void write_event(Bytes& out, EventRecord event);
  void write_labels(Bytes& out, EventRecord event) const;
  std::string_view key_of(uint32_t field);

  DeviceSet devices_;
  Shard shard_;
  Style style_;
  const Committed* commit_ = nullptr;
  std::vector<KeyText> fields_;
  Bytes keys_;
  std::optional<DeleteText> delete_;  // kept, because it may fill many pages
  Position delete_position_ = 0;
};

}  // namespace tablesalt
