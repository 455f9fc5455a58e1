#pragma once

#include <vector>

#include "store/batch/batch.h"

namespace tablesalt {

// The rows of a batch that a summary keeps: for each device, its last row and those that hold each
// column's last cell. So it has the last row, whichever fields expire. A summary is made of
// ordinary rows, so summaries merge as all rows do.
std::vector<Range> summary_rows(const Batch& batch);

}  // namespace tablesalt
