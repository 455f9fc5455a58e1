#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "store/batch/merge.h"
#include "store/erase/retention.h"

namespace tablesalt {

// What max_versions removes from the inputs of a compaction: for each device and field with too
// many readings, all before the oldest that stays.
class Surplus {
 public:
  // The fields that may have a limit. There are none without such a rule.
  static FieldSet limited_fields(const Retention& rules);

  Surplus() = default;

  // `rows` are all the inputs' rows, with at least those fields.
  Surplus(Merge rows, const Retention& rules, const Checkpoint& checkpoint);

  bool empty() const { return floors_.empty(); }

  // Whether the selection may hold readings that stay in the place of some of the surplus.
  bool counts_on(const Selection& selection) const;

  // Any of the inputs' rows, without the surplus. It refers to this object.
  Merge trim(Merge rows) const;

 private:
  struct Floor {
    std::string field;
    Nanos time;
    uint32_t seq;
  };

  Batch trim(Batch batch) const;

  std::map<std::string, std::vector<Floor>, std::less<>> floors_;  // by device
};

}  // namespace tablesalt
