#pragma once

#include <future>
#include <thread>
#include <vector>

#include "base/thread_pool.h"
#include "store/compaction/compaction.h"
#include "store/compaction/sweeper.h"
#include "store/contents.h"

namespace tablesalt {

// Runs the compactions and the sweeps that are due, in the background.
class Compactor {
 public:
  Compactor(const StoreOptions& options, const DataFolder& folder, Contents& contents);

  // Returns once each tablet's runs are one generation with no overlap and nothing to hide, or
  // throws why they are not. Runs that are flushed meanwhile stay as they are. Thread-safe.
  void compact_fully(const std::atomic<bool>& abandoned);

 private:
  // A tablet's compactions under way. Each works on generations newer than those of the one before.
  struct Lane {
    std::vector<Compaction> stack;
    bool wants_full = false;
    bool in_full = false;          // the bottom of the stack is the full compaction
    bool worked = false;           // in the last round
    std::optional<Error> failure;  // of its last attempt
    Clock::time_point retry_at;

    // Generations up to here are not free for other work.
    Position claimed() const { return stack.empty() ? 0 : stack.back().last(); }
  };

  using Caller = std::promise<std::optional<Error>>;

  void run(const std::stop_token& stop);
  void begin_full();
  void run_round(const std::stop_token& stop);
  void take_turn(size_t tablet, const std::stop_token& stop);
  bool sweep(size_t tablet, const Checkpoint& checkpoint);
  void start_if_due(size_t tablet);
  bool advance(size_t tablet, const Checkpoint& checkpoint);
  bool busy() const;
  bool is_requested();
  void end_full(const std::optional<Error>& failure);

  const StoreOptions& options_;
  const DataFolder& folder_;
  Contents& contents_;
  std::vector<Lane> lanes_;
  std::vector<Sweeper> sweepers_;  // for the tablets of events
  std::mutex mutex_;
  std::vector<Caller> requested_;  // callers who wait for the next full compaction
  std::vector<Caller> waiting_;    // and for the one under way
  size_t width_;
  ThreadPool helpers_;
  std::jthread thread_;
};

}  // namespace tablesalt
