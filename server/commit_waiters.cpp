#include "server/commit_waiters.h"

#include <algorithm>
#include <iterator>

#include "base/thread_pool.h"

namespace tablesalt {
namespace {

using namespace std::chrono_literals;

constexpr auto kTick = 25ms;  // for deadlines and hang-ups

// A commit to other devices sends a waiter straight back. So that a crowd of them cannot take the
// processor from writers, the thread rests after each round, for longer than their looks take.
Clock::duration rest_after(const std::vector<CommitWaiters::Waiter>& resumed) {
  constexpr Clock::duration kLongestRest = 200us;  // for one waiter
  Clock::duration rest{};
  for (const auto& waiter : resumed) {
    rest += std::min(3 * waiter.look_time, kLongestRest);
  }
  return rest;
}

}  // namespace

CommitWaiters::CommitWaiters()
    : thread_([this](const std::stop_token& token) {
        const std::stop_callback on_stop(token, [this] { stop(); });
        run();
      }) {}

void CommitWaiters::note_commit() {
  ++commits_;
  if (listening_ && listening_.exchange(false)) {
    const std::lock_guard lock(mutex_);
    poked_ = true;
    woken_.notify_one();
  }
}

bool CommitWaiters::park(Waiter waiter) {
  const std::lock_guard lock(mutex_);
  if (is_over(waiter, Clock::now())) {
    return false;
  }
  listening_ = true;  // before the look at commits_, so that one of the two sides sees the other
  if (waiters_.empty() || waiter.seen != commits_) {
    poked_ = true;
    woken_.notify_one();
  }
  waiters_.push_back(std::move(waiter));
  return true;
}

void CommitWaiters::stop() {
  const std::lock_guard lock(mutex_);
  stopped_ = poked_ = true;
  woken_.notify_one();
}

void CommitWaiters::run() {
  name_thread("waiters");
  std::unique_lock lock(mutex_);
  while (!stopped_ || !waiters_.empty()) {
    if (waiters_.empty()) {
      woken_.wait(lock, [&] { return poked_; });
    } else {
      woken_.wait_for(lock, kTick, [&] { return poked_; });
    }
    const std::vector<Waiter> due = take_due();
    lock.unlock();
    for (const Waiter& waiter : due) {
      waiter.resume();
    }
    lock.lock();
    woken_.wait_for(lock, rest_after(due), [&] { return stopped_; });
  }
}

std::vector<CommitWaiters::Waiter> CommitWaiters::take_due() {
  poked_ = false;
  listening_ = true;
  const auto rest = std::ranges::partition(
      waiters_, [&, commits = commits_.load(), now = Clock::now()](const Waiter& waiter) {
        return waiter.seen == commits && !is_over(waiter, now);
      });
  std::vector<Waiter> due(std::move_iterator(rest.begin()), std::move_iterator(rest.end()));
  waiters_.erase(rest.begin(), rest.end());
  listening_ = !waiters_.empty();
  return due;
}

bool CommitWaiters::is_over(const Waiter& waiter, Clock::time_point now) const {
  return stopped_ || now >= waiter.deadline || *waiter.abandoned;
}

}  // namespace tablesalt
