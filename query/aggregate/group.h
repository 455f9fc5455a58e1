#pragma once

#include <memory>
#include <string>
#include <vector>

#include "query/aggregate/statistics.h"

namespace tablesalt {

// Readings from before the query's start are kept under this bucket.
constexpr Nanos kLeadIn = kDawn;

// One group's statistics.
struct Group {
  struct Cell {
    Nanos bucket;
    size_t field;
    Statistics statistics;
  };

  std::string name;
  // Sorted. Other groups' are there too.
  std::shared_ptr<const std::vector<std::string>> field_names;
  std::vector<Cell> cells;  // by bucket, then field
};

}  // namespace tablesalt
