#pragma once

#include <functional>

#include "store/batch/merge.h"

namespace tablesalt {

// What `keep` leaves of each batch of a merge. It may leave no rows, and adds none.
Merge transformed(Merge rows, std::function<Batch(Batch)> keep);

}  // namespace tablesalt
