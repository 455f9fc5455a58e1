#pragma once

#include <memory>
#include <vector>

#include "store/run/run.h"

namespace tablesalt {

// The runs that one flush or one compaction left.
struct Generation {
  uint32_t tier = 0;                       // 0 from a flush, and one more from each compaction
  Position last = 0;                       // of the newest mutation in it; unique in a tablet
  std::vector<std::shared_ptr<Run>> runs;  // where their keys repeat, the later run wins
  std::shared_ptr<Run> summary;            // of all the runs, if there are several

  uint64_t bytes() const;
  TimeSpan span() const;

  template <typename Visit>
  void for_each_file(Visit&& visit) const {
    for (const auto& run : runs) {
      visit(*run);
    }
    if (summary) {
      visit(*summary);
    }
  }
};

// The oldest generation first.
using Tablet = std::vector<Generation>;

// Which runs make up the store.
struct Catalog {
  uint64_t epoch = 0;    // random; tells this data folder from any other, a restored copy too
  Position flushed = 0;  // the runs hold every mutation up to here, and the log holds the rest
  std::vector<Tablet> tablets;
  std::shared_ptr<Run> registry;  // or null; a flush that changes it writes it anew
  Tablet labels;                  // of all devices, with their index
  Tombstones tombstones;          // up to `flushed`, while some run does not reflect them
  uint64_t rules = 0;    // the fingerprint of the retention that the runs' Applied::expiry is about
  bool replica = false;  // then `epoch` is its stream's, and that takes the place of the log

  static Catalog fresh(size_t tablets);

  // The tablets that are compacted: those of events, and then that of labels.
  size_t all_tablets() const { return tablets.size() + 1; }
  const Tablet& tablet(size_t index) const {
    return index < tablets.size() ? tablets[index] : labels;
  }
  Tablet& tablet(size_t index) { return index < tablets.size() ? tablets[index] : labels; }

  template <typename Visit>
  void for_each_file(Visit&& visit) const {
    for (size_t index = 0; index < all_tablets(); ++index) {
      for (const Generation& generation : tablet(index)) {
        generation.for_each_file(visit);
      }
    }
    if (registry) {
      visit(*registry);
    }
  }

  uint64_t bytes() const;  // of all the runs

  void drop_applied_tombstones();

  // Says which retention holds from now on. Call it before the runs are shared.
  void adopt_rules(uint64_t fingerprint);

  Bytes encode() const;

  // Throws Error(damaged) or Error(unknown_format).
  static Catalog decode(std::string_view bytes, const std::shared_ptr<RunFolder>& folder);
};

uint64_t random_epoch();

}  // namespace tablesalt
