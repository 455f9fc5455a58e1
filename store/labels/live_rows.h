#pragma once

#include "store/batch/merge.h"

namespace tablesalt {

// Rows of the label tablet without the cells that stand for removed ones, and without the rows that
// this empties. It is for a merge that has the oldest generation, since no older cell is left to
// hide.
Merge live_label_rows(Merge rows);

}  // namespace tablesalt
