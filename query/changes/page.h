#pragma once

#include <functional>
#include <limits>

#include "base/bytes.h"
#include "store/key.h"

namespace tablesalt {

// The next change to read in one shard's history.
struct Place {
  uint64_t epoch = 0;  // 0 in the two below, which fit any shard
  Position position = 0;
  uint64_t index = 0;  // within that mutation, as ChangeText counts

  static constexpr Place oldest() { return {}; }
  static constexpr Place now() { return {.position = std::numeric_limits<Position>::max()}; }

  bool operator==(const Place&) const = default;
};

inline void put_place(Bytes& out, const Place& place) {
  out.put(place.epoch);
  put_varint(out, place.position);
  put_varint(out, place.index);
}

inline Place take_place(Decoder& in) { return {in.fixed<uint64_t>(), in.varint(), in.varint()}; }

// Some of one shard's changes.
struct ChangePage {
  Bytes text;  // each change as JSON, after a comma
  size_t changes = 0;
  Place next;         // never oldest() or now()
  bool more = false;  // whether history goes on past `next`; a page may be empty all the same
};

// Gives one shard's page of at most `limit` changes, for a bounded amount of work. It may block.
// A source serves one reply: `more` is false at the end that the history had at its first call.
using PageSource = std::function<ChangePage(Place from, size_t limit)>;

}  // namespace tablesalt
