#include "store/snapshot/run_scan.h"

#include <algorithm>

namespace tablesalt {
namespace {

// Past this many, a list of devices would spare few blocks.
constexpr size_t kMaxListedDevices = 4096;

void add_devices(std::vector<std::string>& devices, Source& source, Key from) {
  for (std::optional<Batch> batch;
       devices.size() <= kMaxListedDevices && (batch = source.read(from));) {
    for (size_t device = 0; device < batch->device_count(); ++device) {
      devices.emplace_back(batch->device(device));
    }
  }
}

// Adds what a mask leaves of a run's selected rows from `start` on.
void add_masked(Merge& merge, const Run& run, Part part, const Mask& mask,
                const std::shared_ptr<const Selection>& selection, const Key& start) {
  const Mask hidden = mask.over(run.span(), run.applied());
  if (hidden.hides_all(selection->devices, run.span())) {
    return;
  }
  // Starting each run at its first time lets one device's history open them one after another.
  merge.add(hidden.cover(selection, [&](auto read) { return run.source(part, std::move(read)); }),
            std::max(start.view(), KeyView{start.device, run.span().first}));
}

// A summary lacks the reading that is the last once a later one is deleted. This narrows a
// selection to the devices of which that may be so, or gives null if there are none. `first` is the
// time of the first row that the run summarizes.
//
// Expiry, and a delete from the start, take all of a field's earlier readings along with its last.
std::shared_ptr<const Selection> beyond_summary(const Run& run, Nanos first, const Mask& mask,
                                                const Selection& selection, const Key& start) {
  std::vector<std::string> devices;
  for (const auto& tombstone : mask.over(run.span(), run.applied()).tombstones) {
    if (const Selection& deleted = tombstone->selection;
        deleted.from > std::max(first, selection.from)) {
      Selection keys{deleted.devices, deleted.from, deleted.to, FieldSet::none()};
      keys.devices.intersect(selection.devices);
      add_devices(devices, *run.source(Part::summary, std::make_shared<Selection>(std::move(keys))),
                  start);
    }
  }
  if (devices.empty()) {
    return nullptr;
  }
  auto narrowed = std::make_shared<Selection>(selection);
  if (devices.size() <= kMaxListedDevices) {
    narrowed->devices.narrow_to(std::move(devices));
  }
  return narrowed;
}

}  // namespace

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

Merge merge_of(std::span<const Generation> generations, Part part, const Mask& mask,
               Selection selection) {
  Merge merge;
  add_runs(merge, generations, part, std::make_shared<const Selection>(std::move(selection)), {},
           mask);
  return merge;
}

}  // namespace tablesalt
