#include "store/erase/masked_runs.h"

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

}  // namespace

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

}  // namespace tablesalt
