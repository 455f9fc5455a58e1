#include "query/scan/filter.h"

#include <algorithm>

namespace tablesalt {
namespace {

void drop_rows_without_cells(const Batch& batch, std::vector<uint8_t>& wanted) {
  std::vector<uint8_t> has_cell(batch.size());
  for (const Column& column : batch.columns) {
    for (const Row row : column.rows) {
      has_cell[row] = 1;
    }
  }
  std::ranges::transform(wanted, has_cell, wanted.begin(), std::bit_and());
}

}  // namespace

Selection Filter::to_read() const {
  Selection wider = selection;
  for (const Condition& condition : conditions) {
    wider.fields.add_name(condition.field());
  }
  return wider;
}

Batch Filter::apply(Batch batch) const {
  const auto all_rows_have_a_field = [&] {
    return selection.fields.is_all() || selection.fields.is_none() ||
           std::ranges::any_of(batch.columns,
                               [&](const Column& column) { return column.size() == batch.size(); });
  };
  if (conditions.empty() && all_rows_have_a_field()) {
    return batch;
  }
  std::vector<uint8_t> wanted = matching_rows(batch, conditions);
  std::erase_if(batch.columns,
                [&](const Column& column) { return !selection.fields.contains(column.name); });
  if (!all_rows_have_a_field()) {
    drop_rows_without_cells(batch, wanted);
  }
  return batch.subset(ranges_of(wanted));
}

}  // namespace tablesalt
