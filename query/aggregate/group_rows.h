#pragma once

#include <optional>
#include <vector>

#include "query/aggregate/group.h"

namespace tablesalt {

// A group's results bucket by bucket, with the empty ones filled as the spec says.
class GroupRows {
 public:
  struct Row {
    Nanos bucket = 0;
    std::vector<size_t> fields;                // rising indexes into the group's names
    std::vector<std::optional<Value>> values;  // for each of those, each function's
    std::vector<bool> text_only;               // for each of those
  };

  // Throws Error(too_large) if the fill has too many buckets.
  GroupRows(Group group, const AggregateSpec& spec);

  const Group& group() const { return group_; }

  // Returns false at the end. The row's text lives as long as this.
  bool next(Row& row);

 private:
  // The results of one function on the two sides of a gap, if both are numbers.
  using Ends = std::optional<std::pair<double, double>>;

  // One field's cells, for a fill.
  struct Series {
    size_t field;
    std::vector<Group::Cell*> cells;
    size_t next = 0;
    bool text_only = false;
    std::vector<Ends> gap;  // by function, for a linear fill; kept, since a percentile is costly
  };

  void prepare_fill();
  void add_cell(Row& row, Group::Cell& cell, bool text_only) const;
  void add_filled(Row& row, Series& series) const;
  std::optional<Value> filled(size_t function, Nanos bucket, Series& series) const;
  std::optional<Value> interpolated(size_t function, Nanos bucket, Series& series) const;

  Group group_;
  const AggregateSpec& spec_;
  size_t next_cell_ = 0;
  std::vector<Series> series_;
  Nanos next_time_ = 0;  // in the next bucket to fill
  Nanos end_ = 0;
};

}  // namespace tablesalt
