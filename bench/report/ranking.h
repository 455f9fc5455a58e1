#pragma once

#include <string>
#include <vector>

#include "bench/report/comparison.h"

namespace tablesalt::bench {

// Unlike things, each timed beside a baseline of its own.
class Ranking {
 public:
  struct Row {
    std::string name;
    std::string baseline;
    PerSide<Samples> ms;
  };

  static void print_head();

  // Also prints it.
  void add(Row row);

  // All rows, from the furthest behind its baseline to the furthest ahead.
  void print() const;

 private:
  std::vector<Row> rows_;
};

}  // namespace tablesalt::bench
