#pragma once

#include <memory>
#include <optional>

#include "store/batch/merge.h"
#include "store/erase/mask.h"
#include "store/run/run.h"

namespace tablesalt {

// Adds to a merge what a mask leaves of a run's selected rows from `start` on.
void add_masked(Merge& merge, const Run& run, Part part, const Mask& mask,
                const std::shared_ptr<const Selection>& selection, const Key& start);

// A summary lacks the reading that is the last once a later one is deleted. This narrows a
// selection to the devices of which that may be so, or gives null if there are none. `first` is the
// time of the first row that the run summarizes.
std::shared_ptr<const Selection> beyond_summary(const Run& run, Nanos first, const Mask& mask,
                                                const Selection& selection, const Key& start);

}  // namespace tablesalt
