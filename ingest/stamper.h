#pragma once

#include <atomic>

#include "base/time.h"

namespace tablesalt {

// Gives distinct, rising times to events that have none. Thread-safe.
class Stamper {
 public:
  // Its times leave `own` when divided by `nodes`, so that no two nodes give the same one.
  explicit Stamper(size_t own = 0, size_t nodes = 1)
      : own_(static_cast<Nanos>(own)), step_(static_cast<Nanos>(nodes)) {}

  Nanos next(Nanos now);

 private:
  Nanos own_;
  Nanos step_;
  std::atomic<Nanos> last_ = 0;
};

}  // namespace tablesalt
