#pragma once

#include <memory>
#include <span>

#include "store/batch/merge.h"
#include "store/catalog.h"
#include "store/erase/mask.h"

namespace tablesalt {

// Calls visit(run, part) for each run to read. A summary knows only the last readings, so it serves
// only where the selection does not end among its rows.
template <typename Visit>
void for_each_run(std::span<const Generation> generations, Part part, const Selection& selection,
                  Visit&& visit) {
  const auto summary_serves = [&](const Run& run) {
    return part == Part::summary && run.span().last < selection.to;
  };
  const auto offer = [&](const Run& run) {
    if (selection.overlaps(run.span())) {
      visit(run, summary_serves(run) ? Part::summary : Part::rows);
    }
  };
  for (const Generation& generation : generations) {
    if (generation.summary && summary_serves(*generation.summary)) {
      offer(*generation.summary);
      continue;
    }
    for (const auto& run : generation.runs) {
      offer(*run);
    }
  }
}

// Adds to a merge the runs of some generations, oldest first, that overlap the selection.
void add_runs(Merge& merge, std::span<const Generation> generations, Part part,
              const std::shared_ptr<const Selection>& selection, const Key& from = {},
              const Mask& mask = {});

// What a mask leaves of the selected rows of some generations.
Merge merge_of(std::span<const Generation> generations, Part part, const Mask& mask,
               Selection selection = {.fields = FieldSet::stored()});

}  // namespace tablesalt
