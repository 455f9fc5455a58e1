#pragma once

#include <map>
#include <mutex>
#include <thread>

#include "cluster/nats/stream.h"
#include "store/store.h"

namespace tablesalt {

// Applies a shard's stream to the store, in order, and tells those who wait for a position.
// Thread-safe.
class Follower {
 public:
  // `left_behind` is called if the stream no longer holds what the store needs next.
  Follower(const nats::Stream& stream, Store& store, std::function<void()> left_behind);

  // Calls `done` once the store has the position, or with an Error after the deadline.
  void await(Position position, Clock::time_point deadline, WriteDone done);

  Position applied() const { return store_.snapshot().position; }

  // Whether a mutation with this stable_hash was applied at the position, as far as it remembers.
  bool agrees(Position position, uint64_t hash);

  // Says that NATS has lost messages, so that its positions no longer mean what was applied. From
  // then on nothing is applied, and every wait fails.
  void note_loss();
  std::optional<Error> loss() const;

  // Someone must call this now and then, since the follower's own thread may be held up.
  void fail_overdue();

 private:
  struct Waiter {
    Clock::time_point deadline;
    WriteDone done;
  };

  void run(const std::stop_token& stop);
  void follow(const std::stop_token& stop);
  nats::StreamReader new_reader(Position last);
  void apply(std::vector<Mutation> group);

  const nats::Stream& stream_;
  Store& store_;
  std::function<void()> left_behind_;
  std::atomic<Position> wanted_ = 0;  // the stream is known to reach this far
  std::atomic<bool> lost_ = false;
  std::mutex mutex_;
  std::multimap<Position, Waiter> waiters_;
  std::map<Position, uint64_t> hashes_;  // of the last mutations
  std::string trouble_;                  // why the last try at following ended, until one works
  std::jthread thread_;
};

}  // namespace tablesalt
