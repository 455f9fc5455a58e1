#pragma once

#include <utility>
#include <vector>

#include "store/contents.h"

namespace tablesalt {

// Applies the label changes of a log that is replayed. It gathers them first, because each reads a
// block, and a start should not read one for each.
class LabelReplay {
 public:
  explicit LabelReplay(Contents& contents) : contents_(contents) {}

  // Takes each mutation of the log, in order.
  void add(Position position, const Mutation& mutation);

  // Applies what it has gathered.
  void apply();

 private:
  Contents& contents_;
  std::vector<std::pair<Position, Mutation>> gathered_;
  size_t gathered_bytes_ = 0;
};

}  // namespace tablesalt
