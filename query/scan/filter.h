#pragma once

#include <vector>

#include "query/scan/condition.h"
#include "store/labels/labels.h"
#include "store/selection.h"

namespace tablesalt {

// Which events a query is about: those selected that meet the conditions and, if it names fields,
// have one of them.
struct Filter {
  Selection selection;
  std::vector<Condition> conditions;
  std::vector<Label> labels;  // that its devices have; a Reading turns them into its selection

  // The selection with the fields that the conditions test.
  Selection to_read() const;

  // Keeps the wanted rows and fields of a batch that was read with to_read().
  Batch apply(Batch batch) const;
};

}  // namespace tablesalt
