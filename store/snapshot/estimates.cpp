// The part of Snapshot that tells what a scan would meet, without reading rows.

#include "store/snapshot/run_scan.h"
#include "store/snapshot/snapshot.h"

namespace tablesalt {
namespace {

constexpr uint64_t kQuickRows = 4 * kBatchRows;
constexpr size_t kQuickDevices = 8;

}  // namespace

std::vector<Extent> Snapshot::extents(const Selection& selection) const {
  std::vector<Extent> found;
  for (const size_t tablet : selection.devices.tablets_among(tablets())) {
    for_each_run(catalog->tablets[tablet], Part::rows, selection,
                 [&](const Run& run, Part) { found.push_back(run.info().extent); });
    for_each_memtable(tablet, selection,
                      [&](const auto& memtable) { found.push_back(memtable->extent(tablet)); });
    if (packed && selection.overlaps((*packed)[tablet].extent().span)) {
      found.push_back((*packed)[tablet].extent());
    }
  }
  return found;
}

std::optional<FieldBounds> Snapshot::field_bounds(const Selection& selection) const {
  FieldBounds bounds;
  bool listed = packed_bytes() == 0;
  const auto add = [&](const FieldList& fields, bool all_selected) {
    listed = listed && fields;
    for (size_t i = 0; listed && i < fields->size(); ++i) {
      if (const std::string& name = (*fields)[i]; selection.fields.contains(name)) {
        bounds.possible.insert(name);
        if (all_selected) {
          bounds.certain.insert(name);
        }
      }
    }
  };
  for (const Memtable* memtable : {frozen.get(), active.get()}) {
    if (memtable != nullptr) {
      add(memtable->fields(), false);
    }
  }
  const Mask all = mask();
  for (const size_t tablet : selection.devices.tablets_among(tablets())) {
    const Mask hidden = all.within(tablet, selection);
    for_each_run(catalog->tablets[tablet], Part::summary, selection, [&](const Run& run, Part) {
      add(run.fields(), selection.devices.is_all() && selection.from <= run.span().first &&
                            run.span().last < selection.to &&
                            hidden.over(run.span(), run.applied()).empty());
    });
  }
  return listed ? std::optional(std::move(bounds)) : std::nullopt;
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
    for_each_memtable(tablet, selection, [&](const auto& memtable) {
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

}  // namespace tablesalt
