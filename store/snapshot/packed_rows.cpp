#include "store/snapshot/packed_rows.h"

namespace tablesalt {

class PackedRows::Reader final : public Source {
 public:
  Reader(std::shared_ptr<const PackedRows> rows, std::shared_ptr<const Selection> selection)
      : rows_(std::move(rows)), selection_(std::move(selection)) {}

  std::optional<Batch> read(Key& from) override {
    return read_blocks(rows_->blocks_, *selection_, from, [&](const BlockEntry& block) {
      return rows_->pack_.view().substr(block.offset, block.size);
    });
  }

 private:
  std::shared_ptr<const PackedRows> rows_;
  std::shared_ptr<const Selection> selection_;
};

PackedRows::PackedRows(Merge rows) {
  while (const auto batch = rows.next()) {
    blocks_.push_back(append_block(pack_, 0, *batch));
    extent_.cover({blocks_.back().span, batch->has_seqs()});
  }
  pack_ = Bytes(pack_.view());  // without the room that it grew into, which no budget counts
}

std::unique_ptr<Source> PackedRows::source(std::shared_ptr<const PackedRows> rows,
                                           std::shared_ptr<const Selection> selection) {
  return std::make_unique<Reader>(std::move(rows), std::move(selection));
}

}  // namespace tablesalt
