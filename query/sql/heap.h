#pragma once

#include <cstddef>

namespace tablesalt::sql {

// Sees what SQLite allocates on one thread. SQLite's own heap limit is for the whole process, so
// under it one statement's appetite would fail the others.
class HeapMeter {
 public:
  virtual ~HeapMeter() = default;

  // Whether SQLite may have `bytes` more.
  virtual bool admit(size_t bytes) noexcept = 0;

  // Told of each allocation and, with a negative number, of each release.
  virtual void count(ptrdiff_t bytes) noexcept = 0;

  // The calling thread's meter, or null.
  static HeapMeter* current();

  // Makes a meter the calling thread's while it lives.
  class Scope {
   public:
    explicit Scope(HeapMeter& meter);
    Scope(const Scope&) = delete;
    ~Scope();

   private:
    HeapMeter* outer_;
  };
};

// Whether SQLite allocates through the meters, which is settled before `main`.
bool heap_is_metered();

}  // namespace tablesalt::sql
