#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "store/selection.h"

namespace tablesalt {

// What no longer needs to be hidden in a run, because the run has none of it.
struct Applied {
  Position deletes = 0;  // those up to this position
  Nanos expiry = kDawn;  // what had expired by this time
};

// A delete that some memtable or run may not reflect yet. It hides the selected readings that were
// written before its position.
struct Tombstone {
  Tombstone(Position at, Selection selected, size_t tablet_count)
      : position(at),
        selection(std::move(selected)),
        tablets(selection.devices.tablets_among(tablet_count)) {}

  bool reaches(size_t tablet) const { return std::ranges::binary_search(tablets, tablet); }
  bool may_hide(TimeSpan run, Applied applied) const {
    return position > applied.deletes && selection.overlaps(run);
  }

  Position position;
  Selection selection;
  std::vector<size_t> tablets;
};

// The oldest first.
using Tombstones = std::vector<std::shared_ptr<const Tombstone>>;

}  // namespace tablesalt
