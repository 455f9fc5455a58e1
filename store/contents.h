#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>

#include "store/data_folder.h"
#include "store/options.h"
#include "store/snapshot/snapshot.h"

namespace tablesalt {

// What the store holds now. The committer adds to it, the flusher and the compactor rearrange it,
// readers take snapshots of it, and all of them wait on it. Thread-safe.
class Contents {
 public:
  struct State {
    Snapshot snapshot;
    Position frozen_last = 0;  // the position at which the frozen memtable ends
    size_t frozen_bytes = 0;
    uint64_t stored_bytes = 0;
    std::optional<Error> flush_failure;  // of the last attempt
    std::optional<Error> compaction_failure;
  };

  Contents(DataFolder& folder, Catalog catalog, const StoreOptions& options);

  State state() const;
  Snapshot snapshot() const;  // unlike that of a State, it has the expiry of this moment
  Expiry expiry() const { return rules_ ? Expiry(rules_, clock_()) : Expiry(); }

  // Returns the state once `ready` holds for it, the deadline passes or a stop is requested.
  State wait(const std::function<bool(const State&)>& ready,
             Clock::time_point deadline = Clock::time_point::max(),
             const std::stop_token& stop = {}) const;

  // Changes the state, and wakes those who wait.
  void update(const std::function<void(State&)>& change);

  // Edits the catalog durably. Once it covers the frozen memtable, that is dropped.
  void commit(const std::function<void(Catalog&)>& edit);

  // These three are for the one thread that applies. Nothing may be frozen when it freezes.
  Memtable& active() { return *active_; }
  void publish(Position position);
  void freeze();

 private:
  DataFolder& folder_;
  std::shared_ptr<const Retention> rules_;  // or null
  std::function<Nanos()> clock_;
  std::shared_ptr<PagePool> pages_;
  std::shared_ptr<Memtable> active_;
  std::mutex commit_mutex_;
  mutable std::mutex mutex_;
  mutable std::condition_variable_any changed_;
  State state_;
};

}  // namespace tablesalt
