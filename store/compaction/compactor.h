#pragma once

#include <future>
#include <thread>
#include <vector>

#include "base/thread_pool.h"
#include "store/compaction/compaction.h"
#include "store/contents.h"

namespace tablesalt {

// Runs the compactions that are due, in the background.
class Compactor {
 public:
  Compactor(const StoreOptions& options, const DataFolder& folder, Contents& contents);

  // Returns once each tablet's runs are one generation with no overlap, or throws why they are not.
  // Runs that are flushed meanwhile stay as they are. Thread-safe.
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
  };

  using Caller = std::promise<std::optional<Error>>;

  void run(const std::stop_token& stop);
  void begin_full();
  void run_round(const std::stop_token& stop);
  void take_turn(size_t tablet, const std::stop_token& stop);
  bool advance(size_t tablet, const std::stop_token& stop);
  bool busy() const;
  bool is_requested();
  void end_full(const std::optional<Error>& failure);

  const StoreOptions& options_;
  const DataFolder& folder_;
  Contents& contents_;
  std::vector<Lane> lanes_;
  std::mutex mutex_;
  std::vector<Caller> requested_;  // callers who wait for the next full compaction
  std::vector<Caller> waiting_;    // and for the one under way
  size_t width_;
  ThreadPool helpers_;
  std::jthread thread_;
};

}  // namespace tablesalt
