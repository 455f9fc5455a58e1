#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "base/time.h"

namespace tablesalt {

// The events that each tablet has taken since the start, and in each of the last minutes.
// Thread-safe.
class TabletLoad {
 public:
  static constexpr int64_t kMinutes = 60;

  struct Counts {
    uint64_t total = 0;
    std::array<uint64_t, kMinutes> recent{};  // the oldest first; the last is the present minute
  };

  explicit TabletLoad(size_t tablets) : counts_(tablets) {}

  void add(std::span<const uint64_t> events_by_tablet, Nanos now);
  std::vector<Counts> counts(Nanos now);

 private:
  void advance_to(Nanos now);

  std::mutex mutex_;
  std::vector<Counts> counts_;
  int64_t minute_ = 0;
};

}  // namespace tablesalt
