#include "store/batch/transform.h"

namespace tablesalt {
namespace {

// It cannot go back, so it must be its merge's only source.
class Transformed final : public Source {
 public:
  Transformed(Merge rows, std::function<Batch(Batch)> keep)
      : rows_(std::move(rows)), keep_(std::move(keep)) {}

  std::optional<Batch> read(Key& from) override {
    while (auto batch = rows_.next()) {
      from = batch->last_key().successor();
      if (Batch left = keep_(std::move(*batch)); !left.empty()) {
        return left;
      }
    }
    return std::nullopt;
  }

 private:
  Merge rows_;
  std::function<Batch(Batch)> keep_;
};

}  // namespace

Merge transformed(Merge rows, std::function<Batch(Batch)> keep) {
  Merge left;
  left.add(std::make_unique<Transformed>(std::move(rows), std::move(keep)), {});
  return left;
}

Batch with_fields(Batch batch, const FieldSet& fields) {
  std::erase_if(batch.columns, [&](const Column& column) { return !fields.contains(column.name); });
  return batch;
}

}  // namespace tablesalt
