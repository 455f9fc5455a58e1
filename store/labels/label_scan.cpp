// The part of Snapshot that reads the label tablet.

#include "store/labels/label_rows.h"
#include "store/memtable/memtable_source.h"
#include "store/snapshot.h"

namespace tablesalt {
namespace {

void add_memory(Merge& merge, const Snapshot& snapshot,
                const std::shared_ptr<const Selection>& selection, const Key& from) {
  for (const auto& memtable : {snapshot.frozen, snapshot.active}) {
    if (memtable && !memtable->extent(memtable->label_tablet()).span.empty()) {
      merge.add(std::make_unique<MemtableSource>(memtable, memtable->label_tablet(),
                                                 snapshot.position, selection),
                from);
    }
  }
  if (snapshot.packed && snapshot.packed_labels.empty()) {
    throw Error(Code::internal, "this read has let go of the labels");
  }
  for (const auto& rows : snapshot.packed_labels) {
    merge.add(PackedRows::source(rows, selection), from);
  }
}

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
  add_memory(merge, *this, rows, options.from);
}

std::vector<std::shared_ptr<const PackedRows>> Snapshot::pack_labels(
    const DeviceSet& devices) const {
  const auto pack = [&](const std::shared_ptr<const Selection>& selection) {
    Merge merge;
    add_memory(merge, *this, selection, {});
    return std::make_shared<const PackedRows>(std::move(merge));
  };
  return {pack(rows_of(Part::label_index, {})), pack(rows_of(Part::labels, {devices}))};
}

bool Snapshot::is_void(Position mutation) const {
  Selection selection;
  selection.devices.narrow_to({void_key(mutation)});
  Merge merge;
  scan_labels(merge, selection, {.part = Part::label_index});
  return merge.next().has_value();
}

}  // namespace tablesalt
