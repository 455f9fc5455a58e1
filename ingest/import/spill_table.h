#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ingest/import/scratch_file.h"

namespace tablesalt {

// A hash table that moves to a scratch file once it outgrows its memory.
class SpillTable {
 public:
  struct Entry {
    uint64_t key = 0;  // a hash, and not 0
    uint64_t content = 0;
    uint64_t count = 0;
  };

  explicit SpillTable(size_t memory_bytes) : SpillTable(memory_bytes, 256) {}

  std::optional<Entry> find(uint64_t key) const;

  // Adds the entry, or replaces the one with its key.
  void put(const Entry& entry);

 private:
  SpillTable(size_t memory_bytes, uint64_t slots);

  // The slot that has the key, or the empty one where it belongs, and what that holds.
  std::pair<uint64_t, Entry> probe(uint64_t key) const;
  void read(uint64_t first_slot, std::span<Entry> entries) const;
  void grow();

  size_t memory_bytes_;
  uint64_t slots_;  // a power of two
  uint64_t used_ = 0;
  std::vector<Entry> memory_;
  std::optional<ScratchFile> file_;
};

}  // namespace tablesalt
