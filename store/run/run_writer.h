#pragma once

#include <functional>
#include <memory>

#include "store/batch/merge.h"
#include "store/run/run.h"

namespace tablesalt {

// Writes what a merge gives into a new, synced run, which is not yet in the catalog. Gives null if
// that is nothing. With Part::summary it keeps only the summary. The folder is not synced.
std::shared_ptr<Run> write_run(const std::shared_ptr<RunFolder>& folder, Merge rows,
                               Applied applied, Part part = Part::rows,
                               const Checkpoint& checkpoint = {});

}  // namespace tablesalt
