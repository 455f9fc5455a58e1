#include "store/write/tablet_load.h"

#include <algorithm>

namespace tablesalt {

void TabletLoad::add(std::span<const uint64_t> events_by_tablet, Nanos now) {
  const std::lock_guard lock(mutex_);
  advance_to(now);
  for (size_t tablet = 0; tablet < counts_.size(); ++tablet) {
    counts_[tablet].total += events_by_tablet[tablet];
    counts_[tablet].recent.back() += events_by_tablet[tablet];
  }
}

std::vector<TabletLoad::Counts> TabletLoad::counts(Nanos now) {
  const std::lock_guard lock(mutex_);
  advance_to(now);
  return counts_;
}

void TabletLoad::advance_to(Nanos now) {
  const int64_t passed = std::min(now / kMinute - minute_, kMinutes);
  if (passed <= 0) {
    return;
  }
  minute_ = now / kMinute;
  for (Counts& tablet : counts_) {
    auto& recent = tablet.recent;
    std::fill(std::shift_left(recent.begin(), recent.end(), passed), recent.end(), 0);
  }
}

}  // namespace tablesalt
