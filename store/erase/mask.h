#pragma once

#include <functional>
#include <memory>

#include "store/batch/source.h"
#include "store/erase/retention.h"
#include "store/erase/tombstone.h"

namespace tablesalt {

// What deletes and expiry hide of stored rows. Each source is masked before the merge, because a
// tombstone hides only what is older than itself.
struct Mask {
  Tombstones tombstones;
  Expiry expiry;

  bool empty() const { return tombstones.empty() && expiry.latest_cutoff() == kDawn; }

  // The part of it that can matter to a scan of a tablet, and to a run.
  Mask within(size_t tablet, const Selection& selection) const;
  Mask over(TimeSpan span, Applied applied) const;

  // Whether it is sure to leave nothing of these devices within the span.
  bool hides_all(const DeviceSet& devices, TimeSpan span) const;

  // Whether a row's fate can depend on which fields it has.
  bool tells_fields_apart() const;

  // What is left of a batch, which may be no rows. A row that lacks some of its fields is judged by
  // those it has.
  Batch apply(Batch batch) const;

  // What is left of the selected rows of a source. `open` makes that source, for a selection that
  // may have more fields.
  using Open = std::function<std::unique_ptr<Source>(std::shared_ptr<const Selection>)>;
  std::unique_ptr<Source> cover(std::shared_ptr<const Selection> selection, const Open& open) const;
};

}  // namespace tablesalt
