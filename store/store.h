#pragma once

#include <vector>

#include "store/compaction/compactor.h"
#include "store/log/log_history.h"
#include "store/write/committer.h"
#include "store/write/flusher.h"

namespace tablesalt {

struct TabletStatus {
  TabletLoad::Counts events;
  uint64_t bytes = 0;
  size_t runs = 0;
  size_t damaged_runs = 0;
  size_t overlap = 0;  // the most runs that cover any one time
};

struct StoreStatus {
  std::vector<TabletStatus> tablets;
  size_t compaction_backlog = 0;
  uint64_t free_bytes = 0;
  size_t memtable_bytes = 0;
};

// Keeps rows safe and sorted. Thread-safe. See docs/architecture.md.
class Store {
 public:
  // Locks the folder, makes it if it is new, and replays its log. Throws an Error that names the
  // file, and changes nothing, if the catalog or the log is damaged or of an unknown version.
  explicit Store(StoreOptions options);

  // Destroying a store that is not closed loses nothing; the next start replays the log.
  // Closing flushes first. Nothing may be called afterwards.
  void close();

  void write(Mutation mutation, WriteDone done) {
    committer_.write(std::move(mutation), std::move(done));
  }

  // For a store's only writer: gives the mutations the next positions, and waits. If one fails, it
  // throws, and none after that is applied. A void one does not fail.
  void append(std::vector<Mutation> mutations) { committer_.append(std::move(mutations)); }

  // It has every write that was done before the call.
  Snapshot snapshot() const { return contents_.snapshot(); }
  Expiry expiry() const { return contents_.expiry(); }

  History& history() { return log_->history; }  // a replica has none

  // Returns when all earlier writes are in runs, or throws why not.
  void flush();

  // The same, for fully compacted runs. Setting `abandoned` stops only the wait.
  void compact(const std::atomic<bool>& abandoned = false);

  // Why a write would be refused at this moment.
  std::optional<Error> refusal() const { return committer_.refusal(); }

  StoreStatus status();

 private:
  struct Log {
    Log(const DataFolder& folder, const Catalog& catalog, Nanos retention)
        : segments(folder.disk(), folder.log(), catalog.epoch, catalog.flushed, retention) {}

    LogSegments segments;
    LogHistory history{segments};
  };

  StoreOptions options_;
  DataFolder folder_;
  Contents contents_;
  Flusher flusher_;
  std::optional<Compactor> compactor_;
  std::unique_ptr<Log> log_;
  Committer committer_;
};

}  // namespace tablesalt
