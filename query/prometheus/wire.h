#pragma once

#include <bit>

#include "store/encoding.h"

// Protobuf fields numbered below 16. Replies know each message's size ahead and write it straight
// into their buffer, where protozero's writer would move every nested message once it ends.
namespace tablesalt::wire {

constexpr char number_tag(int field) { return static_cast<char>(field << 3); }
constexpr char double_tag(int field) { return static_cast<char>(field << 3 | 1); }
constexpr char sized_tag(int field) { return static_cast<char>(field << 3 | 2); }

// Of whole fields, with their tags.
constexpr size_t number_bytes(uint64_t number) { return 1 + (std::bit_width(number | 1) + 6) / 7; }
constexpr size_t sized_bytes(size_t content) { return number_bytes(content) + content; }

inline void put_number(Bytes& out, int field, uint64_t number) {
  out.put(number_tag(field));
  put_varint(out, number);
}

// Starts a message or a text.
inline void put_head(Bytes& out, int field, size_t content) {
  out.put(sized_tag(field));
  put_varint(out, content);
}

inline void put_text(Bytes& out, int field, std::string_view text) {
  put_head(out, field, text.size());
  out.append(text);
}

}  // namespace tablesalt::wire
