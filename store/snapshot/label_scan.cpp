// The part of Snapshot that reads the label tablet.

#include "store/labels/label_rows.h"
#include "store/snapshot/run_scan.h"
#include "store/snapshot/snapshot.h"

namespace tablesalt {
namespace {

std::shared_ptr<const Selection> rows_of(Part part, Selection selection) {
  if (part == Part::labels) {
    selection.devices.narrow_from(kLeastDevice);
  } else {
    selection.devices.narrow_before(kLeastDevice);
  }
  return std::make_shared<const Selection>(
      Selection{.devices = std::move(selection.devices), .fields = std::move(selection.fields)});
}

}  // namespace

void Snapshot::scan_labels(Merge& merge, const Selection& selection,
                           const ScanOptions& options) const {
  const auto rows = rows_of(options.part, selection);
  add_runs(merge, catalog->labels, Part::rows, rows, options.from);
  add_memory(merge, label_tablet(), Part::rows, rows, options.from);
}

PackedRows Snapshot::pack_labels(const DeviceSet& devices) const {
  Merge merge;
  add_memory(merge, label_tablet(), Part::rows, rows_of(Part::label_index, {}), {});
  add_memory(merge, label_tablet(), Part::rows, rows_of(Part::labels, {devices}), {});
  return PackedRows(std::move(merge));
}

bool Snapshot::is_void(Position mutation) const {
  Selection selection;
  selection.devices.narrow_to({void_key(mutation)});
  Merge merge;
  scan_labels(merge, selection, {.part = Part::label_index});
  return merge.next().has_value();
}

}  // namespace tablesalt
