#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tests/store/dice.h"

// What the label tablet is compared with.
namespace tablesalt::testing {

using LabelMap = std::map<std::string, std::string>;

struct Relabel {
  std::string device;
  std::map<std::string, std::optional<std::string>> edits;
  bool replaces = false;
  std::optional<LabelMap> expects;  // the labels whose ETag is its If-Match
};
using Relabels = std::vector<Relabel>;

Mutation label_mutation(const Relabels& changes);

class LabelModel {
 public:
  // A merge of up to `most` changes, or a replacement, which may expect these labels or others.
  Relabels random_changes(Dice& dice, size_t most) const;

  // Returns false if the changes are void.
  bool apply(Position position, const Relabels& changes);

  // Compares the labels, the index and the void positions.
  ::testing::AssertionResult matches(const Snapshot& snapshot) const;

 private:
  std::map<std::string, LabelMap> devices_;
  std::map<Position, bool> is_void_;
};

}  // namespace tablesalt::testing
