#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "base/time.h"

namespace tablesalt {

// Requests that wait for the next commit. One thread serves them all. Thread-safe.
class CommitWaiters {
 public:
  struct Waiter {
    uint64_t seen;              // commits(), from before it last looked
    Clock::duration look_time;  // how long that took
    Clock::time_point deadline;
    const std::atomic<bool>* abandoned;
    std::function<void()> resume;  // must not block or throw
  };

  CommitWaiters();

  // Call it once a commit is visible. It takes no lock unless somebody waits.
  void note_commit();
  uint64_t commits() const { return commits_; }

  // Resumes the waiter once, after another commit, its deadline, a hang-up or stop(). Returns false
  // instead if one of the last three has already come.
  [[nodiscard]] bool park(Waiter waiter);

  void stop();

 private:
  void run();
  std::vector<Waiter> take_due();
  bool is_over(const Waiter& waiter, Clock::time_point now) const;

  std::atomic<uint64_t> commits_ = 0;
  std::atomic<bool> listening_ = false;  // whether the next commit must wake the thread
  std::mutex mutex_;
  std::condition_variable woken_;
  bool poked_ = false;
  bool stopped_ = false;
  std::vector<Waiter> waiters_;
  std::jthread thread_;
};

}  // namespace tablesalt
