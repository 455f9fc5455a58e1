#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/limits.h"

namespace tablesalt {

// Keeps the pages of flushed memtables for the next ones, because fresh memory costs a page fault
// for every few dozen events. Thread-safe.
class PagePool {
 public:
  static constexpr size_t kPageBytes = 2 * MiB;

  struct Unmap {
    void operator()(char* page) const;
  };
  using Page = std::unique_ptr<char, Unmap>;

  explicit PagePool(size_t kept_bytes) : most_kept_(kept_bytes / kPageBytes) {}

  Page take();
  void give_back(std::vector<Page> pages);

 private:
  size_t most_kept_;
  std::mutex mutex_;
  std::vector<Page> kept_;
};

// Memory that is handed out in pieces and freed all at once. For one thread.
class Arena {
 public:
  explicit Arena(std::shared_ptr<PagePool> pool) : pool_(std::move(pool)) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { pool_->give_back(std::move(pages_)); }

  // Aligned to eight bytes.
  char* allocate(size_t bytes);

  template <typename T>
  T* make(T value) {
    static_assert(std::is_trivially_destructible_v<T>);
    return new (allocate(sizeof(T))) T(value);
  }

  std::string_view copy(std::string_view text) {
    char* const start = allocate(text.size());
    return {start, copy_to(start, text)};
  }

  size_t used_bytes() const { return used_bytes_; }

 private:
  std::shared_ptr<PagePool> pool_;
  std::vector<PagePool::Page> pages_;
  std::vector<Bytes> oversized_;
  char* next_ = nullptr;
  size_t left_ = 0;
  size_t used_bytes_ = 0;
};

}  // namespace tablesalt
