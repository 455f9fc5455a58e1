#pragma once

#include <atomic>
#include <optional>

#include "base/memory_budget.h"
#include "base/thread_pool.h"
#include "base/time.h"
#include "query/other_shard.h"

namespace tablesalt {

struct QueryOptions {
  std::chrono::nanoseconds timeout = std::chrono::seconds(30);
  std::optional<Zone> default_zone;
};

// What one query may use, and whether it should go on. Thread-safe, but for its clock's controls.
class QueryContext {
 public:
  QueryContext(std::chrono::nanoseconds timeout, MemoryBudget& memory, ThreadPool& helpers,
               const std::atomic<bool>& abandoned, OtherShards others = {})
      : timeout_(timeout),
        memory_(memory),
        helpers_(helpers),
        abandoned_(abandoned),
        others_(std::move(others)) {
    restart_clock();
  }

  // Throws Error(query_timeout) or Error(cancelled). Every loop over batches calls it.
  void check() const;

  // The timeout bounds the work for each piece of a reply, so that a long export can finish.
  void restart_clock() { deadline_ = Clock::now() + allowed_; }

  // Called at the end of each piece, it makes the timeout bound their work together.
  void pause_clock() { allowed_ = deadline_ - Clock::now(); }

  ThreadPool& helpers() const { return helpers_; }
  const OtherShards& other_shards() const { return others_; }

  // The most that one query may hold.
  size_t memory_share() const { return memory_.limit() / 2; }

 private:
  friend class QueryMemory;

  std::chrono::nanoseconds timeout_;
  std::chrono::nanoseconds allowed_ = timeout_;  // for the next piece
  MemoryBudget& memory_;
  ThreadPool& helpers_;
  const std::atomic<bool>& abandoned_;
  OtherShards others_;
  Clock::time_point deadline_;
  std::atomic<size_t> held_bytes_ = 0;
};

// The memory that one part of a query holds.
class QueryMemory {
 public:
  explicit QueryMemory(QueryContext& context) : context_(context), reservation_(context.memory_) {}
  QueryMemory(QueryMemory&&) = default;
  ~QueryMemory() { context_.held_bytes_ -= reservation_.bytes(); }

  // Throws Error(query_memory), with `advice` on how to narrow the query, if it passes its share,
  // and Error(overloaded) if other queries hold the rest.
  void hold(size_t bytes, std::string_view advice);

  // For memory that the query can do without. It is refused while the budget is scarce.
  [[nodiscard]] bool hold_if_spare(size_t bytes);

  // For memory that it holds whether or not there is room.
  void count(size_t bytes);

 private:
  bool try_hold(size_t bytes);

  QueryContext& context_;
  Reservation reservation_;
};

}  // namespace tablesalt
