#include "store/labels/live_rows.h"

#include <utility>
#include <vector>

#include "store/batch/transform.h"

namespace tablesalt {
namespace {

Batch live_part(Batch batch) {
  std::vector<uint8_t> live(batch.size());
  for (Column& column : batch.columns) {
    size_t kept = 0;
    for (size_t cell = 0; cell < column.size(); ++cell) {
      if (column.types[cell] == Type::text) {
        live[column.rows[cell]] = 1;
        column.rows[kept] = column.rows[cell];
        column.types[kept] = Type::text;
        column.bits[kept++] = column.bits[cell];
      }
    }
    column.resize(kept);
  }
  std::erase_if(batch.columns, [](const Column& column) { return column.size() == 0; });
  const std::vector<Range> ranges = ranges_of(live);
  return ranges.empty() ? Batch() : batch.subset(ranges);
}

}  // namespace

Merge live_label_rows(Merge rows) { return transformed(std::move(rows), live_part); }

}  // namespace tablesalt
