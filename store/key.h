#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/time.h"
#include "store/encoding.h"

namespace tablesalt {

// A mutation's number in the commit log, from 1.
using Position = uint64_t;

// The row key is salt | device | time | seq. The salt picks the tablet; the rest sorts within it.
constexpr size_t salt_of(uint64_t device_hash, size_t tablets) { return device_hash % tablets; }

inline size_t salt_of(std::string_view device, size_t tablets) {
  return salt_of(stable_hash(device), tablets);
}

struct KeyView {
  std::string_view device;
  Nanos time = kDawn;
  uint64_t seq = 0;  // wider than an event's, so that every key has a successor

  auto operator<=>(const KeyView&) const = default;
  KeyView successor() const { return {device, time, seq + 1}; }
};

// A key that owns its device. The default one is before every row.
struct Key {
  std::string device;
  Nanos time = kDawn;
  uint64_t seq = 0;

  Key() = default;
  Key(KeyView key) : device(key.device), time(key.time), seq(key.seq) {}
  KeyView view() const { return {device, time, seq}; }
};

inline void put_key(Bytes& out, KeyView key) {
  put_sized(out, key.device);
  put_signed(out, key.time);
  put_varint(out, key.seq);
}

inline KeyView take_key(Decoder& in) { return {in.sized(), in.signed_varint(), in.varint()}; }

// The first and last time of some rows, both inclusive. The default one is of no rows.
struct TimeSpan {
  Nanos first = kDusk;
  Nanos last = kDawn;

  bool empty() const { return first > last; }
  void cover(TimeSpan other) {
    first = std::min(first, other.first);
    last = std::max(last, other.last);
  }
};

// What is known of a memtable's or a run's rows without reading them.
struct Extent {
  TimeSpan span;
  bool has_seqs = false;  // whether any is not 0

  void cover(Extent other) {
    span.cover(other.span);
    has_seqs = has_seqs || other.has_seqs;
  }
};

inline void put_span(Bytes& out, TimeSpan span) {
  put_signed(out, span.first);
  put_signed(out, span.last);
}

inline TimeSpan take_span(Decoder& in) { return {in.signed_varint(), in.signed_varint()}; }

}  // namespace tablesalt
