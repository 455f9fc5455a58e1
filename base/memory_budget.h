#pragma once

#include <atomic>
#include <cstddef>
#include <utility>

namespace tablesalt {

// An amount of memory that concurrent jobs share. It counts; it does not allocate. Thread-safe.
class MemoryBudget {
 public:
  explicit MemoryBudget(size_t limit_bytes) : limit_(limit_bytes) {}

  size_t limit() const { return limit_; }
  size_t used() const { return used_.load(std::memory_order_relaxed); }

  // Whether so little is left that those who hold memory without using it should lose it.
  bool scarce() const { return used() > limit_ / 4 * 3; }

 private:
  friend class Reservation;
  size_t limit_;
  std::atomic<size_t> used_ = 0;
};

// One job's part of a budget, given back on destruction. The budget must outlive it.
class Reservation {
 public:
  explicit Reservation(MemoryBudget& budget) : budget_(&budget) {}
  Reservation(Reservation&& other) noexcept
      : budget_(other.budget_), bytes_(std::exchange(other.bytes_, 0)) {}
  ~Reservation() { resize(0); }

  size_t bytes() const { return bytes_; }

  // Changes nothing and returns false if the budget has no room.
  [[nodiscard]] bool try_resize(size_t bytes) {
    const size_t before = bytes_;
    resize(bytes);
    if (bytes > before && budget_->used() > budget_->limit_) {
      resize(before);
      return false;
    }
    return true;
  }

  // Counts memory that is already in use, even past the limit.
  void resize(size_t bytes) {
    if (bytes != bytes_) {
      budget_->used_.fetch_add(bytes - std::exchange(bytes_, bytes), std::memory_order_relaxed);
    }
  }

 private:
  MemoryBudget* budget_;
  size_t bytes_ = 0;
};

}  // namespace tablesalt
