#pragma once

#include <map>
#include <span>

#include "store/snapshot/snapshot.h"

namespace tablesalt {

// What some mutations of Kind::labels do. It follows from their order and the labels before them,
// and is the same however they are grouped.
struct LabelEffects {
  struct Cause {
    Position position;
    const Mutation* mutation;
  };

  // Reads the labels that they change, so it throws if a run is damaged. The positions rise.
  static LabelEffects of(std::span<const Cause> causes, const Snapshot& before);

  Mutation rows;  // of Kind::label_rows: the labels and their index, so that both change at once
  std::map<Position, Error> refusals;  // of the mutations that are void
};

}  // namespace tablesalt
