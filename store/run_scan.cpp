#include "store/run_scan.h"

#include "store/erase/masked_runs.h"

namespace tablesalt {

void add_runs(Merge& merge, std::span<const Generation> generations, Part part,
              const std::shared_ptr<const Selection>& selection, const Key& from,
              const Mask& mask) {
  const auto start = selection->seek(from.view());
  if (!start) {
    return;
  }
  for (const Generation& generation : generations) {
    for_each_run({&generation, 1}, part, *selection, [&](const Run& run, Part read) {
      add_masked(merge, run, read, mask, selection, *start);
      if (read == Part::rows || mask.tombstones.empty()) {
        return;
      }
      // Where a delete has hidden a last reading, the next level down has the one before it.
      const bool of_all = &run == generation.summary.get();
      const Nanos first = (of_all ? generation.span() : run.span()).first;
      const auto unsure = beyond_summary(run, first, mask, *selection, *start);
      if (unsure && of_all) {
        const Generation runs{.runs = generation.runs};
        add_runs(merge, {&runs, 1}, part, unsure, from, mask);
      } else if (unsure) {
        add_masked(merge, run, Part::rows, mask, unsure, *start);
      }
    });
  }
}

}  // namespace tablesalt
