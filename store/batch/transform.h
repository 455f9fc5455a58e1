#pragma once

#include <functional>

#include "store/batch/merge.h"
#include "store/selection.h"

namespace tablesalt {

// What `keep` leaves of each batch of a merge. It may leave no rows, and adds none.
Merge transformed(Merge rows, std::function<Batch(Batch)> keep);

// All its rows, with only those columns.
Batch with_fields(Batch batch, const FieldSet& fields);

}  // namespace tablesalt
