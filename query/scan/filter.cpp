#include "query/scan/filter.h"

#include <algorithm>

namespace tablesalt {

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
    std::ranges::transform(wanted, batch.rows_with_cells(), wanted.begin(), std::bit_and());
  }
  return batch.subset(ranges_of(wanted));
}

}  // namespace tablesalt
