#pragma once

#include <condition_variable>
#include <vector>

#include "cluster/replica/follower.h"

namespace tablesalt {

// Knows whether the store has all that its stream has. It asks NATS where the stream ends, once for
// all who wait, and twice a second when nobody does. Thread-safe.
class Freshness {
 public:
  // How far behind a node may be and still count as ready.
  static constexpr std::chrono::seconds kMaxAge{3};

  Freshness(const nats::Stream& stream, Follower& follower);

  // Calls `done` once the store has every write that was acknowledged before this call.
  void catch_up(WriteDone done);

  // Why the store may lack writes older than kMaxAge.
  std::optional<Error> doubt() const;

 private:
  struct Asker {
    Clock::time_point deadline;
    WriteDone done;
  };

  void run(const std::stop_token& stop);
  void ask(std::vector<Asker>& askers);
  Position stream_end();
  void note_failure(const Error& error, std::vector<Asker>& askers);

  const nats::Stream& stream_;
  Follower& follower_;
  // The store had caught up with the stream of this time. Shared with a wait that may outlive this.
  std::shared_ptr<std::atomic<Clock::time_point>> as_of_;
  Clock::time_point answered_ = Clock::now();
  std::optional<Clock::time_point> short_since_;
  mutable std::mutex mutex_;
  std::condition_variable_any asked_;
  std::vector<Asker> askers_;
  std::optional<Error> failure_;
  std::jthread thread_;
};

}  // namespace tablesalt
