#include "store/snapshot/snapshot.h"

#include "store/memtable/memtable_source.h"
#include "store/snapshot/run_scan.h"

namespace tablesalt {

Mask Snapshot::mask() const {
  Mask all{catalog->tombstones, expiry};
  std::ranges::copy(packed_tombstones, std::back_inserter(all.tombstones));
  for (const auto* memtable : {&frozen, &active}) {
    if (*memtable) {
      std::ranges::move((*memtable)->tombstones(position), std::back_inserter(all.tombstones));
    }
  }
  return all;
}

Mask Snapshot::mask_of(size_t tablet) const {
  return tablet < tablets() ? Mask{mask().within(tablet, {}).tombstones, expiry} : Mask();
}

void Snapshot::scan(Merge& merge, const Selection& selection, const ScanOptions& options) const {
  if (is_of_labels(options.part)) {
    scan_labels(merge, selection, options);
    return;
  }
  const Mask all = mask();
  for (const size_t tablet :
       options.tablet ? std::vector{*options.tablet} : selection.devices.tablets_among(tablets())) {
    const std::shared_ptr<const Selection> narrowed = in_tablet(selection, tablet);
    const Mask hidden = all.within(tablet, *narrowed);
    add_runs(merge, catalog->tablets[tablet], options.part, narrowed, options.from, hidden);
    add_memory(merge, tablet, options.part, narrowed, options.from, hidden);
  }
}

Merge Snapshot::scan_registry() const {
  const auto everything = std::make_shared<const Selection>();
  Merge merge;
  if (catalog->registry) {
    merge.add(catalog->registry->source(Part::rows, everything), {});
  }
  add_memory(merge, registry_tablet(), Part::rows, everything, {});
  return merge;
}

// Packed rows were masked when they were packed.
void Snapshot::add_memory(Merge& merge, size_t tablet, Part part,
                          const std::shared_ptr<const Selection>& selection, const Key& from,
                          const Mask& mask) const {
  for_each_memtable(tablet, *selection, [&](const auto& memtable) {
    const auto open = [&](std::shared_ptr<const Selection> read) {
      return std::make_unique<MemtableSource>(memtable, tablet, position, std::move(read), part,
                                              mask.tombstones);
    };
    merge.add(
        Mask{.expiry = mask.expiry}.over(memtable->extent(tablet).span, {}).cover(selection, open),
        from);
  });
  if (!packed) {
    return;
  }
  if (tablet >= packed->size()) {
    throw Error(Code::internal, "this read has let go of the labels and the registry");
  }
  merge.add(PackedRows::source({packed, &(*packed)[tablet]}, selection), from);
}

std::shared_ptr<Selection> Snapshot::in_tablet(const Selection& selection, size_t tablet) const {
  return std::make_shared<Selection>(Selection{selection.devices.in_tablet(tablet, tablets()),
                                               selection.from, selection.to, selection.fields});
}

}  // namespace tablesalt
