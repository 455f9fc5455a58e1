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

  static Catalog fresh(size_t tablets);

  template <typename Visit>
  void for_each_file(Visit&& visit) const {
    for (const Tablet& tablet : tablets) {
      for (const Generation& generation : tablet) {
        generation.for_each_file(visit);
      }
    }
    if (registry) {
      visit(*registry);
    }
  }

  uint64_t bytes() const;  // of all the runs

  Bytes encode() const;

  // Throws Error(damaged) or Error(unknown_format).
  static Catalog decode(std::string_view bytes, const std::shared_ptr<RunFolder>& folder);
};

uint64_t random_epoch();

}  // namespace tablesalt
