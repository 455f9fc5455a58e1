#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/batch/batch.h"
#include "store/key.h"

namespace tablesalt {

// Which rows to read.
enum class Part {
  rows,
  summary,  // at least each device's last row, and the rows with each field's last reading
  labels,   // each device's labels as one row, whatever the times; see store/labels/label_rows.h
  label_index,  // the rows of their index, whose keys stand in the place of devices
};

constexpr bool is_of_labels(Part part) { return part == Part::labels || part == Part::label_index; }

// A memtable or a run can list its fields up to this many. A sender that uses ids as keys has more.
constexpr size_t kMaxListedFields = 1024;
using FieldList = std::optional<std::vector<std::string>>;

// The selected rows of one memtable or run. The reader keeps the place, not the source, so that a
// merge of thousands of runs can drop a batch and read it again later.
class Source {
 public:
  virtual ~Source() = default;

  // Gives rows from `from` on, at least one, and moves `from` past them. Gives nothing at the end.
  virtual std::optional<Batch> read(Key& from) = 0;
};

}  // namespace tablesalt
