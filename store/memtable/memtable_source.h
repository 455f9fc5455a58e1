#pragma once

#include <memory>
#include <vector>

#include "store/batch/source.h"
#include "store/memtable/memtable.h"

namespace tablesalt {

// One tablet of a memtable as it was at a position, sorted, with repeats merged.
class MemtableSource final : public Source {
 public:
  MemtableSource(std::shared_ptr<const Memtable> memtable, size_t tablet, Position visible,
                 std::shared_ptr<const Selection> selection);

  std::optional<Batch> read(Key& from) override;

 private:
  class Builder;
  const std::vector<Memtable::Event>& sorted_events(const Memtable::Device& device);

  std::shared_ptr<const Memtable> memtable_;
  Position visible_;
  std::shared_ptr<const Selection> selection_;
  Memtable::Devices devices_;
  const Memtable::Device* events_owner_ = nullptr;
  std::vector<Memtable::Event> events_;
};

}  // namespace tablesalt
