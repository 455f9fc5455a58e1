#include "store/labels/live_rows.h"

#include <utility>

#include "store/batch/transform.h"
#include "store/erase/strikeout.h"

namespace tablesalt {
namespace {

Batch live_part(Batch batch) {
  Strikeout out(std::move(batch));
  for (size_t index = 0; const Column& column : out.batch().columns) {
    for (size_t cell = 0; cell < column.size(); ++cell) {
      if (const size_t row = column.rows[cell]; column.types[cell] != Type::text) {
        out.strike_cells(index, {row, row + 1});
      }
    }
    ++index;
  }
  return std::move(out).finish();
}

}  // namespace

Merge live_label_rows(Merge rows) { return transformed(std::move(rows), live_part); }

}  // namespace tablesalt
