#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"

namespace tablesalt {

// A place in an event, such as `temp` or `gps.lat`, and what its value means there.
struct EventKey {
  enum class Role : uint8_t { field, device, time, seq };

  // Whether the JSON text after an opening quote is this key and its closing quote. As many bytes
  // as the longest field name must be readable there.
  bool is_at(const char* json) const {
    return ((load<uint64_t>(json) & mask[0]) == head[0]) &&
           ((load<uint64_t>(json + 8) & mask[1]) == head[1]) &&
           (key.size() < sizeof head ||
            (std::string_view(json, key.size()) == key && json[key.size()] == '"'));
  }

  std::array<uint64_t, 2> mask{};
  std::array<uint64_t, 2> head{1};  // as it starts, it matches nothing

  // Senders keep their keys in one order, so the next key is nearly always the one that was next
  // last time, and one comparison confirms it.
  EventKey* follower = nullptr;
  EventKey* first_member = nullptr;
  const EventKey* parent = nullptr;

  // The same guess, for callers that ask KeyTable::member for each key.
  EventKey* asked_next = nullptr;
  EventKey* last_asked_member = nullptr;

  Role role = Role::field;
  uint8_t rank = 0;  // among keys with that role; the least wins

  // Its number in the mutation with that serial.
  uint32_t field = 0;
  uint64_t mutation = 0;

  std::string key;
  std::string path;
  std::string name;  // as a field
};

struct KeyRole {
  EventKey::Role role = EventKey::Role::field;
  uint8_t rank = 0;
};

// What a key means at the top of an event.
KeyRole role_of(std::string_view key);

// The keys that one thread's events have had. It saves unescaping, flattening, classifying and
// hashing a name for each value.
class KeyTable {
 public:
  EventKey& root() { return root_; }

  // Stands for every key of an event that is already refused. It matches no text.
  EventKey& ignored() { return ignored_; }

  // The member whose key starts at `json`, after its quote, if it was lately asked for. It spares
  // the unescaping and the hashing when keys come in changing order.
  EventKey* recent(const EventKey& parent, const char* json) {
    EventKey* const key = recent_[slot_of(parent, load<uint64_t>(json))];
    return key != nullptr && key->parent == &parent && key->is_at(json) ? key : nullptr;
  }

  // References last until trim().
  EventKey& member(EventKey& parent, std::string_view key);

  // Forgets all keys if there are many. Call it between events.
  void trim() {
    if (keys_.size() > kKeptKeys) {
      clear();
    }
  }

  // Whether the event at hand has added more keys than any should.
  bool overflows() const { return keys_.size() > 4 * kKeptKeys; }

 private:
  static constexpr size_t kKeptKeys = 16'384;

  EventKey& find_or_add(const EventKey& parent, std::string_view key);
  void clear();

  using Place = std::pair<const EventKey*, std::string_view>;
  struct Hash {
    size_t operator()(const Place& place) const;
  };

  static constexpr int kRecentBits = 12;

  // Hashes a key's first eight bytes, or those up to its closing quote.
  static size_t slot_of(const EventKey& parent, uint64_t bytes) {
    constexpr uint64_t kOnes = 0x0101010101010101;
    const uint64_t others = bytes ^ kOnes * '"';
    const uint64_t quotes = (others - kOnes) & ~others & kOnes << 7;
    const uint64_t key = bytes & (quotes ^ (quotes - 1));
    return (key ^ reinterpret_cast<uintptr_t>(&parent)) * 0x9e3779b97f4a7c15 >> (64 - kRecentBits);
  }

  EventKey root_;
  EventKey ignored_;
  std::deque<EventKey> keys_;
  std::vector<EventKey*> recent_ = std::vector<EventKey*>(size_t{1} << kRecentBits);
  boost::unordered_flat_map<Place, EventKey*, Hash> by_place_;
};

}  // namespace tablesalt
