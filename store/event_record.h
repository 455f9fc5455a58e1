#pragma once

#include <bit>
#include <string_view>

#include "base/value.h"
#include "store/encoding.h"
#include "store/key.h"

// One event's time, seq and cells, in the form that the parser writes, the log keeps and a memtable
// copies:
//
//   record: size u32 | time i64 | seq u32 | cell…
//   cell:   field varint | type << 3 | width - 1 | zigzag bits, width bytes | text
namespace tablesalt {

constexpr size_t kRecordHeaderBytes = 16;
constexpr size_t kCellRoom = kMaxVarintBytes + 1 + 8;  // and the text

inline char* write_cell(char* to, uint32_t field, const Value& value) {
  const bool is_text = value.type == Type::text;
  const uint64_t bits = zigzag(is_text ? static_cast<int64_t>(value.text.size()) : value.bits);
  const auto extra_bytes = static_cast<unsigned>(63 - std::countl_zero(bits | 1)) / 8;
  to = write_varint(to, field);
  *to = static_cast<char>(static_cast<unsigned>(value.type) << 3 | extra_bytes);
  store_at(to + 1, bits);
  to += 2 + extra_bytes;
  return is_text ? copy_to(to, value.text) : to;
}

// A view of a record that is known to be well formed.
class EventRecord {
 public:
  explicit EventRecord(const char* start) : start_(start) {}

  static void write_header(char* start, size_t size, Nanos time, uint32_t seq) {
    store_at(store_at(store_at(start, static_cast<uint32_t>(size)), time), seq);
  }

  std::string_view bytes() const { return {start_, load<uint32_t>(start_)}; }
  const char* end() const { return start_ + bytes().size(); }
  Nanos time() const { return load<Nanos>(start_ + 4); }
  uint32_t seq() const { return load<uint32_t>(start_ + 12); }
  bool has_cells() const { return bytes().size() > kRecordHeaderBytes; }

  // Calls visit(field, value) for each cell. If a field repeats, its last cell counts.
  template <typename Visit>
  void for_each_cell(Visit&& visit) const {
    const char* const stop = end();
    for (const char* at = start_ + kRecordHeaderBytes; at != stop;) {
      uint32_t field = load<uint8_t>(at++);
      if (field >= 0x80) [[unlikely]] {
        Decoder in({at - 1, stop});
        field = static_cast<uint32_t>(in.varint());
        at = in.rest().data();
      }
      const auto tag = load<uint8_t>(at);
      const unsigned extra_bytes = tag & 7;
      at += 2 + extra_bytes;
      // The eight bytes that end here are all within the record, whatever the width.
      Value value{static_cast<Type>(tag >> 3),
                  unzigzag(load<uint64_t>(at - 8) >> (56 - 8 * extra_bytes))};
      if (value.type == Type::text) {
        value.text = {at, static_cast<size_t>(value.bits)};
        at += value.bits;
      }
      visit(field, value);
    }
  }

 private:
  const char* start_;
};

}  // namespace tablesalt
