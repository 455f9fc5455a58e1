#include "cluster/replica/freshness.h"

#include <spdlog/spdlog.h>

#include "base/thread_pool.h"

namespace tablesalt {
namespace {

constexpr std::chrono::milliseconds kIdlePeriod(500);

}  // namespace

Freshness::Freshness(const nats::Stream& stream, Follower& follower)
    : stream_(stream),
      follower_(follower),
      as_of_(std::make_shared<std::atomic<Clock::time_point>>(Clock::time_point::min())),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Freshness::catch_up(WriteDone done) {
  const std::lock_guard lock(mutex_);
  askers_.push_back({Clock::now() + kClusterPatience, std::move(done)});
  asked_.notify_one();
}

std::optional<Error> Freshness::doubt() const {
  if (Clock::now() < as_of_->load() + kMaxAge) {
    return std::nullopt;
  }
  const std::lock_guard lock(mutex_);
  return failure_.value_or(Error(Code::unavailable, "this node is catching up with its stream"));
}

void Freshness::run(const std::stop_token& stop) {
  name_thread("catch-up");
  for (std::vector<Asker> askers; !stop.stop_requested();) {
    try {
      ask(askers);
    } catch (const std::exception&) {
      note_failure(Error::current(), askers);
      std::this_thread::sleep_for(kRetryPause);
    }
    follower_.fail_overdue();
    std::unique_lock lock(mutex_);
    asked_.wait_for(lock, stop, kIdlePeriod, [&] { return !askers_.empty() || failure_; });
    std::ranges::move(std::exchange(askers_, {}), std::back_inserter(askers));
  }
}

void Freshness::ask(std::vector<Asker>& askers) {
  const auto start = Clock::now();
  const Position last = stream_end();
  answered_ = start;
  if (const std::lock_guard lock(mutex_); std::exchange(failure_, std::nullopt)) {
    spdlog::info("reached the stream {} again", stream_.name());
  }
  follower_.await(last, start + kMaxAge, [as_of = as_of_, start](const Error* error) {
    if (error == nullptr) {
      *as_of = std::max(as_of->load(), start);
    }
  });
  for (Asker& asker : std::exchange(askers, {})) {
    follower_.await(last, asker.deadline, std::move(asker.done));
  }
}

// A leader can lag behind this node for a moment, above all a new one. Any longer, and it has lost
// messages.
Position Freshness::stream_end() {
  const Position applied = follower_.applied();
  const Position last = stream_.state().last;
  if (last >= applied) {
    short_since_.reset();
  } else if (!short_since_) {
    short_since_ = Clock::now();
  } else if (Clock::now() > *short_since_ + kClusterPatience) {
    follower_.note_loss();
  }
  if (const auto error = follower_.loss()) {
    throw Error(*error);
  }
  if (short_since_) {
    throw Error(Code::unavailable, "the stream {} ends before this node's data", stream_.name());
  }
  return last;
}

// Once an outage has outlasted any election, nobody is kept waiting for its end.
void Freshness::note_failure(const Error& error, std::vector<Asker>& askers) {
  if (const std::lock_guard lock(mutex_); !std::exchange(failure_, error)) {
    spdlog::warn("{}", error.message());
  }
  std::erase_if(askers, [&](const Asker& asker) {
    const bool hopeless = Clock::now() > std::min(asker.deadline, answered_ + kClusterPatience);
    if (hopeless) {
      asker.done(&error);
    }
    return hopeless;
  });
}

}  // namespace tablesalt
