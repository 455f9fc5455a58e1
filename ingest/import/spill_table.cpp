#include "ingest/import/spill_table.h"

#include <algorithm>
#include <array>
#include <bit>

namespace tablesalt {

SpillTable::SpillTable(size_t memory_bytes, uint64_t slots)
    : memory_bytes_(memory_bytes), slots_(slots) {
  if (slots * sizeof(Entry) <= memory_bytes) {
    memory_.resize(slots);
  } else {
    file_.emplace();
  }
}

std::optional<SpillTable::Entry> SpillTable::find(uint64_t key) const {
  const Entry entry = probe(key).second;
  return entry.key == 0 ? std::nullopt : std::optional(entry);
}

void SpillTable::put(const Entry& entry) {
  const auto [slot, old] = probe(entry.key);
  if (file_) {
    file_->write(slot * sizeof entry, std::as_bytes(std::span(&entry, 1)));
  } else {
    memory_[slot] = entry;
  }
  if (old.key == 0 && ++used_ > slots_ / 2) {
    grow();
  }
}

// A key's top bits give its slot, so growing reads and writes the files nearly in order.
std::pair<uint64_t, SpillTable::Entry> SpillTable::probe(uint64_t key) const {
  std::array<Entry, 4> group;
  for (uint64_t first = key >> (64 - std::countr_zero(slots_)) & ~(group.size() - 1);;
       first = (first + group.size()) % slots_) {
    read(first, group);
    for (size_t i = 0; i < group.size(); ++i) {
      if (group[i].key == key || group[i].key == 0) {
        return {first + i, group[i]};
      }
    }
  }
}

void SpillTable::read(uint64_t first_slot, std::span<Entry> entries) const {
  if (file_) {
    file_->read(first_slot * sizeof(Entry), std::as_writable_bytes(entries));
  } else {
    std::copy_n(&memory_[first_slot], entries.size(), entries.begin());
  }
}

void SpillTable::grow() {
  SpillTable larger(memory_bytes_, 2 * slots_);
  std::array<Entry, 256> entries;
  for (uint64_t first = 0; first < slots_; first += entries.size()) {
    read(first, entries);
    for (const Entry& entry : entries) {
      if (entry.key != 0) {
        larger.put(entry);
      }
    }
  }
  *this = std::move(larger);
}

}  // namespace tablesalt
