#include "store/labels/live_rows.h"

#include <memory>
#include <utility>
#include <vector>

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

// It cannot go back, so it must be its merge's only source.
class LiveRows final : public Source {
 public:
  explicit LiveRows(Merge rows) : rows_(std::move(rows)) {}

  std::optional<Batch> read(Key& from) override {
    while (auto batch = rows_.next()) {
      from = batch->last_key().successor();
      if (Batch live = live_part(std::move(*batch)); !live.empty()) {
        return live;
      }
    }
    return std::nullopt;
  }

 private:
  Merge rows_;
};

}  // namespace

Merge live_label_rows(Merge rows) {
  Merge live;
  live.add(std::make_unique<LiveRows>(std::move(rows)), {});
  return live;
}

}  // namespace tablesalt
