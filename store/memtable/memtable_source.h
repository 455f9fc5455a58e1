#pragma once

#include <memory>
#include <vector>

#include "store/batch/source.h"
#include "store/erase/event_mask.h"
#include "store/memtable/memtable.h"

namespace tablesalt {

// One tablet of a memtable as it was at a position, sorted, with repeats merged and without
// what the tombstones hide.
class MemtableSource final : public Source {
 public:
  MemtableSource(std::shared_ptr<const Memtable> memtable, size_t tablet, Position visible,
                 std::shared_ptr<const Selection> selection, Part part = Part::rows,
                 Tombstones tombstones = {});

  std::optional<Batch> read(Key& from) override;

 private:
  class Builder;
  const std::vector<Memtable::Event>& sorted_events(const Memtable::Named& named);
  void keep_summary();

  std::shared_ptr<const Memtable> memtable_;
  Position visible_;
  std::shared_ptr<const Selection> selection_;
  Part part_;
  EventMask mask_;
  Memtable::Devices devices_;
  const Memtable::Device* events_owner_ = nullptr;
  std::vector<Memtable::Event> events_;
  std::vector<uint64_t> seen_;  // by field id: the last summary that had the field
  uint64_t summaries_ = 0;
};

}  // namespace tablesalt
