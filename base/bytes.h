#pragma once

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string_view>
#include <utility>

namespace tablesalt {

static_assert(std::endian::native == std::endian::little, "stored integers are little-endian");

template <typename T>
T load(const char* from) {
  T value;
  std::memcpy(static_cast<void*>(&value), from, sizeof value);
  return value;
}

// Returns the end of what it wrote.
template <typename T>
char* store_at(char* to, T value) {
  std::memcpy(to, static_cast<const void*>(&value), sizeof value);
  return to + sizeof value;
}

inline char* copy_to(char* to, std::string_view text) {
  return std::copy(text.begin(), text.end(), to);
}

// A growing buffer for hot loops. Unlike a string it never fills what it allocates, so a writer can
// ask for room once, write through a pointer, and say where it stopped.
class Bytes {
 public:
  Bytes() = default;
  explicit Bytes(std::string_view text) { append(text); }
  Bytes(Bytes&& other) noexcept { swap(other); }
  Bytes& operator=(Bytes&& other) noexcept {
    Bytes(std::move(other)).swap(*this);
    return *this;
  }
  ~Bytes() { std::free(data_); }

  char* data() { return data_; }
  const char* data() const { return data_; }
  size_t size() const { return size_; }
  size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  std::string_view view() const { return {data_, size_}; }

  // The end of the content, with at least `bytes` writable after it.
  char* room(size_t bytes) {
    if (capacity_ - size_ < bytes) [[unlikely]] {
      reserve(std::max({size_ + bytes, 2 * capacity_, size_t{64}}));
    }
    return data_ + size_;
  }
  void end_at(const char* end) { size_ = end - data_; }
  void truncate(size_t size) { size_ = size; }
  void clear() { size_ = 0; }

  void append(std::string_view text) { end_at(copy_to(room(text.size()), text)); }
  template <typename T>
  void put(T value) {
    end_at(store_at(room(sizeof value), value));
  }

  void reserve(size_t capacity) {
    if (capacity <= capacity_) {
      return;
    }
    void* moved = std::realloc(data_, capacity);
    if (moved == nullptr) {
      throw std::bad_alloc();
    }
    data_ = static_cast<char*>(moved);
    capacity_ = capacity;
  }

 private:
  void swap(Bytes& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  char* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace tablesalt
