// The part of Snapshot that copies what a read needs out of the memtables.

#include "store/batch/transform.h"
#include "store/snapshot/snapshot.h"

namespace tablesalt {

Snapshot Snapshot::detached(const Selection& selection, Part part, bool with_labels) const {
  auto rows = std::make_shared<std::vector<PackedRows>>(tablets());
  const Mask all = mask();
  for (const size_t tablet : selection.devices.tablets_among(tablets())) {
    (*rows)[tablet] = pack(tablet, selection, part, all.within(tablet, selection));
  }
  if (with_labels) {
    rows->push_back(pack_labels(selection.devices));
  }
  return {.catalog = catalog,
          .position = position,
          .packed = std::move(rows),
          .packed_tombstones = {all.tombstones.begin() + std::ssize(catalog->tombstones),
                                all.tombstones.end()},
          .expiry = expiry};
}

// A later scan may ask for the keys alone, so each row is judged by all its fields.
PackedRows Snapshot::pack(size_t tablet, const Selection& selection, Part part,
                          const Mask& mask) const {
  const std::shared_ptr<Selection> read = in_tablet(selection, tablet);
  if (Mask{.expiry = mask.expiry}.tells_fields_apart()) {
    read->fields = FieldSet::stored();
  }
  Merge merge;
  add_memory(merge, tablet, part, read, {}, mask);
  return PackedRows(transformed(std::move(merge), [&](Batch batch) {
    return with_fields(std::move(batch), selection.fields);
  }));
}

size_t Snapshot::packed_bytes() const {
  size_t bytes = 0;
  for (size_t tablet = 0; packed && tablet < packed->size(); ++tablet) {
    bytes += (*packed)[tablet].memory_bytes();
  }
  return bytes;
}

}  // namespace tablesalt
