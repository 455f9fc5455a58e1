#include "store/batch/summary.h"

#include <algorithm>

namespace tablesalt {

std::vector<Range> summary_rows(const Batch& batch) {
  std::vector<uint8_t> wanted(batch.size());
  Array<Row> device_end(batch.size());
  for (size_t device = 0; device < batch.device_count(); ++device) {
    const Range rows = batch.rows_of(device);
    wanted[rows.end - 1] = 1;
    std::fill_n(&device_end[rows.begin], rows.size(), static_cast<Row>(rows.end));
  }
  for (const Column& column : batch.columns) {
    if (column.size() == batch.size()) {
      continue;  // its last readings are in the last rows
    }
    for (size_t cell = 0; cell < column.size(); ++cell) {
      const Row row = column.rows[cell];
      if (cell + 1 == column.size() || column.rows[cell + 1] >= device_end[row]) {
        wanted[row] = 1;
      }
    }
  }
  return ranges_of(wanted);
}

}  // namespace tablesalt
