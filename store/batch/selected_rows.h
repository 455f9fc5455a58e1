#pragma once

#include <vector>

#include "store/batch/batch.h"
#include "store/selection.h"

namespace tablesalt {

// The rows of a batch, from `from` on, that have the selection's devices and times.
std::vector<Range> selected_rows(const Batch& batch, const Selection& selection, KeyView from = {});

}  // namespace tablesalt
