#include "store/snapshot.h"

#include "store/erase/masked_runs.h"
#include "store/memtable/memtable_source.h"

namespace tablesalt {
namespace {

constexpr uint64_t kQuickRows = 4 * kBatchRows;
constexpr size_t kQuickDevices = 8;

// The selection with only the devices that a tablet may hold.
std::shared_ptr<const Selection> in_tablet(const Selection& selection, size_t tablet,
                                           size_t tablets) {
  return std::make_shared<const Selection>(Selection{selection.devices.in_tablet(tablet, tablets),
                                                     selection.from, selection.to,
                                                     selection.fields});
}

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

template <typename Visit>
void for_each_memtable(const Snapshot& snapshot, size_t tablet, const Selection& selection,
                       Visit&& visit) {
  for (const auto* memtable : {&snapshot.frozen, &snapshot.active}) {
    if (*memtable && selection.overlaps((*memtable)->extent(tablet).span)) {
      visit(*memtable);
    }
  }
}

// Packed rows were masked when they were packed.
void add_memory(Merge& merge, const Snapshot& snapshot, size_t tablet, Part part,
                const std::shared_ptr<const Selection>& selection, const Key& from,
                const Mask& mask = {}) {
  for_each_memtable(snapshot, tablet, *selection, [&](const auto& memtable) {
    const auto open = [&](std::shared_ptr<const Selection> read) {
      return std::make_unique<MemtableSource>(memtable, tablet, snapshot.position, std::move(read),
                                              part, mask.tombstones);
    };
    merge.add(
        Mask{.expiry = mask.expiry}.over(memtable->extent(tablet).span, {}).cover(selection, open),
        from);
  });
  if (snapshot.packed) {
    merge.add(PackedRows::source({snapshot.packed, &(*snapshot.packed)[tablet]}, selection), from);
  }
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
    const auto narrowed = in_tablet(selection, tablet, tablets());
    const Mask hidden = all.within(tablet, *narrowed);
    add_runs(merge, catalog->tablets[tablet], options.part, narrowed, options.from, hidden);
    add_memory(merge, *this, tablet, options.part, narrowed, options.from, hidden);
  }
}

Merge Snapshot::scan_registry() const {
  const auto everything = std::make_shared<const Selection>();
  Merge merge;
  if (catalog->registry) {
    merge.add(catalog->registry->source(Part::rows, everything), {});
  }
  add_memory(merge, *this, tablets() + 1, Part::rows, everything, {});
  return merge;
}

std::vector<Extent> Snapshot::extents(const Selection& selection) const {
  std::vector<Extent> found;
  for (const size_t tablet : selection.devices.tablets_among(tablets())) {
    for_each_run(catalog->tablets[tablet], Part::rows, selection,
                 [&](const Run& run, Part) { found.push_back(run.info().extent); });
    for_each_memtable(*this, tablet, selection,
                      [&](const auto& memtable) { found.push_back(memtable->extent(tablet)); });
    if (packed && selection.overlaps((*packed)[tablet].extent().span)) {
      found.push_back((*packed)[tablet].extent());
    }
  }
  return found;
}

bool Snapshot::is_quick(const Selection& selection, Part part) const {
  if (is_of_labels(part) || !selection.devices.list() ||
      selection.devices.list()->size() > kQuickDevices) {
    return false;
  }
  uint64_t rows = 0;
  for (const size_t tablet : selection.devices.tablets_among(tablets())) {
    if (part == Part::summary && !mask().within(tablet, selection).tombstones.empty()) {
      part = Part::rows;
    }
    for_each_run(catalog->tablets[tablet], part, selection, [&](const Run& run, Part read) {
      if (rows <= kQuickRows) {
        rows += run.rows_to_decode(read, selection).value_or(kQuickRows + 1);
      }
    });
    for_each_memtable(*this, tablet, selection, [&](const auto& memtable) {
      const auto devices = memtable->devices(tablet, selection.devices);
      for (const Memtable::Named& named : *devices) {
        rows += memtable->event_count(*named.device);
      }
    });
  }
  return rows <= kQuickRows;
}

uint64_t Snapshot::stored_rows(const Selection& selection) const {
  uint64_t rows = 0;
  for (const size_t tablet : selection.devices.tablets_among(tablets())) {
    for_each_run(catalog->tablets[tablet], Part::rows, selection,
                 [&](const Run& run, Part) { rows += run.info().rows; });
  }
  return rows;
}

Snapshot Snapshot::detached(const Selection& selection, Part part, bool with_labels) const {
  auto rows = std::make_shared<std::vector<PackedRows>>(tablets());
  const Mask all = mask();
  for (const size_t tablet : selection.devices.tablets_among(tablets())) {
    Merge merge;
    add_memory(merge, *this, tablet, part, in_tablet(selection, tablet, tablets()), {},
               all.within(tablet, selection));
    (*rows)[tablet] = PackedRows(std::move(merge));
  }
  return {.catalog = catalog,
          .position = position,
          .packed = std::move(rows),
          .packed_labels = with_labels ? pack_labels(selection.devices) : decltype(packed_labels)(),
          .packed_tombstones = {all.tombstones.begin() + std::ssize(catalog->tombstones),
                                all.tombstones.end()},
          .expiry = expiry};
}

size_t Snapshot::packed_bytes() const {
  size_t bytes = 0;
  for (size_t tablet = 0; packed && tablet < tablets(); ++tablet) {
    bytes += (*packed)[tablet].memory_bytes();
  }
  for (const auto& rows : packed_labels) {
    bytes += rows->memory_bytes();
  }
  return bytes;
}

}  // namespace tablesalt
