#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "bench/answer/query.h"

namespace tablesalt::bench {

// A store with an unsalted row key, on paper. Its rows are sorted by key, split into 8 tablets of
// equally many rows, and packed into blocks of 4,096.
class KeyModel {
 public:
  enum class Order { kTimeFirst, kZoneFirst };

  KeyModel(Order order, const History& stored);

  // The busiest tablet's fraction of these further writes.
  double busiest_tablet_share(const History& writes) const;

  // The rows of the blocks that hold a match, which is the least that any index could get by with.
  size_t rows_read(const Query& query) const;

 private:
  struct Row {
    std::string zone;
    Time time;
  };

  bool before(const Row& left, const Row& right) const;

  Order order_;
  std::vector<Row> rows_;
};

}  // namespace tablesalt::bench
