#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "store/batch/merge.h"
#include "store/catalog.h"
#include "store/erase/mask.h"
#include "store/memtable/memtable.h"
#include "store/snapshot/packed_rows.h"

namespace tablesalt {

struct ScanOptions {
  // With Part::summary, a scan may leave out any row but the last ones before the selection's end.
  Part part = Part::rows;
  std::optional<size_t> tablet;  // or all; labels are in none
  Key from;
};

// The fields that a scan will give, and those that it may, which include them.
struct FieldBounds {
  std::set<std::string> certain;
  std::set<std::string> possible;
};

// The store as it was at one position. It keeps its memtables and runs alive. Thread-safe.
struct Snapshot {
  std::shared_ptr<const Catalog> catalog;
  std::shared_ptr<const Memtable> frozen;  // being flushed, or null
  std::shared_ptr<const Memtable> active;
  Position position = 0;
  // In place of the memtables: by tablet, and then the labels if it keeps them.
  std::shared_ptr<const std::vector<PackedRows>> packed;
  Tombstones packed_tombstones;  // those of the memtables that it has let go
  Expiry expiry;

  size_t tablets() const { return catalog->tablets.size(); }  // of events
  size_t label_tablet() const { return tablets(); }
  size_t registry_tablet() const { return tablets() + 1; }

  // Adds the selected rows to a merge, with the selected fields, less what is deleted or has
  // expired. A row may have none of them; if some fields are named, such a row means nothing.
  void scan(Merge& merge, const Selection& selection, const ScanOptions& options = {}) const;

  // All the rows that mutations of Kind::registry have written.
  Merge scan_registry() const;

  // Whether the mutation at a position up to this one did nothing, because its If-Match was stale.
  bool is_void(Position mutation) const;

  // Of each memtable and run that may hold selected rows.
  std::vector<Extent> extents(const Selection& selection) const;

  // Nothing if a memtable or a run has too many fields to list, or the memtables were let go.
  std::optional<FieldBounds> field_bounds(const Selection& selection) const;

  // Whether a scan is sure to decode only a few blocks, from files that are open.
  bool is_quick(const Selection& selection, Part part) const;

  // The rows of the runs that overlap the selection.
  uint64_t stored_rows(const Selection& selection) const;

  // A snapshot that gives the same for this selection or a narrower one, and holds no memtable. A
  // long read works from one, so that it cannot keep memory that writers need.
  Snapshot detached(const Selection& selection, Part part = Part::rows,
                    bool with_labels = true) const;
  size_t packed_bytes() const;

  // What is hidden in a tablet's runs. Nothing is in that of the labels.
  Mask mask_of(size_t tablet) const;

  // The store as its last flush left it, with this expiry, and how far a run that is written from
  // that has applied them.
  Snapshot runs_only() const {
    return {.catalog = catalog, .position = catalog->flushed, .expiry = expiry};
  }
  Applied applied() const { return {position, expiry.now()}; }

 private:
  Mask mask() const;
  void scan_labels(Merge& merge, const Selection& selection, const ScanOptions& options) const;
  PackedRows pack(size_t tablet, const Selection& selection, Part part, const Mask& mask) const;
  PackedRows pack_labels(const DeviceSet& devices) const;

  // The selection with only the devices that a tablet may hold.
  std::shared_ptr<Selection> in_tablet(const Selection& selection, size_t tablet) const;

  // Adds a tablet's rows that are in no run yet.
  void add_memory(Merge& merge, size_t tablet, Part part,
                  const std::shared_ptr<const Selection>& selection, const Key& from,
                  const Mask& mask = {}) const;

  template <typename Visit>
  void for_each_memtable(size_t tablet, const Selection& selection, Visit&& visit) const {
    for (const auto* memtable : {&frozen, &active}) {
      if (*memtable && selection.overlaps((*memtable)->extent(tablet).span)) {
        visit(*memtable);
      }
    }
  }
};

}  // namespace tablesalt
