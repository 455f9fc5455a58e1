#include "ingest/key_table.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "store/encoding.h"

namespace tablesalt {
namespace {

using Names = std::array<std::string_view, 3>;
constexpr Names kDeviceKeys = {"device", "device_id", "deviceId"};
constexpr Names kTimeKeys = {"ts", "timestamp", "time"};

// Replies use these for the event's own parts.
constexpr Names kReservedNames = {"device", "ts", "seq"};

std::optional<uint8_t> rank_among(const Names& names, std::string_view key) {
  const auto* found =
      std::ranges::find_if(names, [&](std::string_view name) { return same_letters(name, key); });
  return found != names.end() ? std::optional<uint8_t>(found - names.begin()) : std::nullopt;
}

void classify(EventKey& key) {
  const auto [role, rank] = role_of(key.key);
  key.role = role;
  key.rank = rank;
  if (std::ranges::find(kReservedNames, key.name) != kReservedNames.end()) {
    key.name += '_';
  }
}

// A key that JSON must escape is left unmatchable, since its bytes in a body are other ones.
void prepare_match(EventKey& key) {
  const auto needs_escape = [](unsigned char c) { return c < 0x20 || c == '"' || c == '\\'; };
  if (std::ranges::none_of(key.key, needs_escape)) {
    const std::string token = key.key + '"';
    const size_t size = std::min(token.size(), sizeof key.head);
    key.head = {};
    std::memcpy(key.head.data(), token.data(), size);
    std::memset(key.mask.data(), 0xff, size);
  }
}

}  // namespace

KeyRole role_of(std::string_view key) {
  if (const auto rank = rank_among(kDeviceKeys, key)) {
    return {EventKey::Role::device, *rank};
  }
  if (const auto rank = rank_among(kTimeKeys, key)) {
    return {EventKey::Role::time, *rank};
  }
  return {key == "seq" ? EventKey::Role::seq : EventKey::Role::field};
}

size_t KeyTable::Hash::operator()(const Place& place) const {
  return stable_hash(place.second) + reinterpret_cast<uintptr_t>(place.first);
}

EventKey& KeyTable::member(EventKey& parent, std::string_view key) {
  EventKey* const last = parent.last_asked_member;
  EventKey* found = last != nullptr ? last->asked_next : nullptr;
  if (found == nullptr || found->key != key) {
    found = &find_or_add(parent, key);
    if (last != nullptr) {
      last->asked_next = found;
    }
  }
  return *(recent_[slot_of(parent, found->head[0])] = parent.last_asked_member = found);
}

EventKey& KeyTable::find_or_add(const EventKey& parent, std::string_view key) {
  if (const auto known = by_place_.find(Place(&parent, key)); known != by_place_.end()) {
    return *known->second;
  }
  EventKey& added = keys_.emplace_back();
  added.parent = &parent;
  added.key = key;
  added.name = added.path = &parent == &root_ ? added.key : parent.path + '.' + added.key;
  if (&parent == &root_) {
    classify(added);
  }
  prepare_match(added);
  by_place_.emplace(Place(&parent, added.key), &added);
  return added;
}

void KeyTable::clear() {
  root_ = {};
  by_place_.clear();
  std::ranges::fill(recent_, nullptr);
  keys_.clear();
}

}  // namespace tablesalt
