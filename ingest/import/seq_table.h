#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "base/limits.h"
#include "ingest/import/event_sink.h"
#include "ingest/import/spill_table.h"
#include "store/key.h"

namespace tablesalt {

// Keeps apart the events of a file that share a device and a time: the first has seq 0, each that
// differs has the next, and an exact repeat has the seq that it had before. The same file therefore
// always gives the same keys. What does not fit in memory goes to scratch files.
class SeqTable {
 public:
  explicit SeqTable(size_t memory_bytes = 64 * MiB) : table_(memory_bytes) {}

  uint32_t seq_of(const ImportedEvent& event);

 private:
  using Entry = SpillTable::Entry;

  bool extends_span(uint64_t device, Nanos time);
  void defer(const Entry& entry);
  void enter_deferred();

  // Under a hash of device and time: the first event's content, and how many differ. Under a hash
  // of those and the content, for each further event: its seq.
  SpillTable table_;

  // Most files are in order of time, where no event can meet an earlier one. Their entries are only
  // written down in a row, until an event falls within the span that its device has had.
  boost::unordered_flat_map<uint64_t, TimeSpan> spans_;
  std::vector<Entry> deferred_;
  std::optional<ScratchFile> deferred_file_;
  uint64_t deferred_blocks_ = 0;
};

}  // namespace tablesalt
