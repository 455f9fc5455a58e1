#include "ingest/stamper.h"

#include <algorithm>

namespace tablesalt {

Nanos Stamper::next(Nanos now) {
  now += own_ - now % step_;
  Nanos last = last_.load(std::memory_order_relaxed);
  const auto after = [&](Nanos time) { return std::max(now, time + step_); };
  while (!last_.compare_exchange_weak(last, after(last), std::memory_order_relaxed)) {
  }
  return after(last);
}

}  // namespace tablesalt
