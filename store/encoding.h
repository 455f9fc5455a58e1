#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/error.h"

// The small pieces that every stored format is made of. See docs/formats.md.
namespace tablesalt {

// One number for the whole data folder. Every file carries it.
constexpr uint32_t kFormatVersion = 1;

// XXH3. It is stored in files and picks each device's tablet, so it can never change.
uint64_t stable_hash(std::string_view bytes, uint64_t seed = 0);

inline uint32_t checksum32(std::string_view bytes, uint64_t seed = 0) {
  return static_cast<uint32_t>(stable_hash(bytes, seed));
}

// Maps numbers near zero, of either sign, to small unsigned ones.
constexpr uint64_t zigzag(int64_t number) {
  return static_cast<uint64_t>(number) << 1 ^ static_cast<uint64_t>(number >> 63);
}

constexpr int64_t unzigzag(uint64_t number) {
  return static_cast<int64_t>(number >> 1 ^ -(number & 1));
}

constexpr size_t kMaxVarintBytes = 10;

inline char* write_varint(char* to, uint64_t number) {
  for (; number >= 0x80; number >>= 7) {
    *to++ = static_cast<char>(number | 0x80);
  }
  *to++ = static_cast<char>(number);
  return to;
}

inline void put_varint(Bytes& out, uint64_t number) {
  out.end_at(write_varint(out.room(kMaxVarintBytes), number));
}

inline void put_signed(Bytes& out, int64_t number) { put_varint(out, zigzag(number)); }

// Returns the flag, so that a caller can go on to write what it announces.
inline bool put_flag(Bytes& out, bool flag) {
  put_varint(out, flag ? 1 : 0);
  return flag;
}

inline void put_zeros(Bytes& out, size_t count) {
  out.end_at(std::fill_n(out.room(count), count, '\0'));
}

inline void put_sized(Bytes& out, std::string_view bytes) {
  put_varint(out, bytes.size());
  out.append(bytes);
}

// Starts a file: eight bytes that name its kind, and the format version.
void put_file_header(Bytes& out, std::string_view magic);

[[noreturn]] void throw_damaged(std::string_view what);

// Throws Error(damaged) unless stored bytes are as they must be.
inline void require(bool intact, std::string_view what) {
  if (!intact) [[unlikely]] {
    throw_damaged(what);
  }
}

// Calls `read`, and puts the file's name into any Error about its content.
[[noreturn]] void rethrow_naming(std::string_view file);
template <typename Read>
auto reading(std::string_view file, Read&& read) {
  try {
    return read();
  } catch (const Error&) {
    rethrow_naming(file);
  }
}

// Takes those pieces from the front of stored bytes. Throws Error(damaged) rather than pass the
// end.
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  bool done() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }

  std::string_view take(size_t size) {
    require(size <= rest_.size(), "it ends too soon");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  template <typename T>
  T fixed() {
    return load<T>(take(sizeof(T)).data());
  }

  uint64_t varint() {
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
      require(shift < 64, "a number is too long");
      const auto byte = fixed<uint8_t>();
      number |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) {
        return number;
      }
    }
  }

  uint64_t count(uint64_t most) {
    const uint64_t number = varint();
    require(number <= most, "a count is too large");
    return number;
  }

  // The size of a list that follows, whose items take at least a byte each.
  uint64_t list_size() { return count(rest_.size()); }

  bool flag() { return count(1) == 1; }
  int64_t signed_varint() { return unzigzag(varint()); }
  std::string_view sized() { return take(varint()); }

  // Throws Error(unknown_format) for another version.
  void file_header(std::string_view magic);

 private:
  std::string_view rest_;
};

void put_texts(Bytes& out, const std::vector<std::string>& texts);
std::vector<std::string> take_texts(Decoder& in);

}  // namespace tablesalt
