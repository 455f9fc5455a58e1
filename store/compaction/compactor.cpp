#include "store/compaction/compactor.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "store/compaction/policy.h"

namespace tablesalt {
namespace {

bool is_fully_compacted(const Snapshot& snapshot, size_t index) {
  const Tablet& tablet = snapshot.catalog->tablet(index);
  const Mask mask = snapshot.mask_of(index);
  return tablet.empty() || (tablet.size() == 1 && overlap_of(tablet) <= 1 &&
                            mask.tombstones.empty() && !mask.expiry.rules());
}

std::vector<Sweeper> sweepers_of(const DataFolder& folder, Contents& contents) {
  std::vector<Sweeper> sweepers;
  for (const size_t tablets = contents.snapshot().tablets(); sweepers.size() < tablets;) {
    sweepers.emplace_back(folder, contents, sweepers.size());
  }
  return sweepers;
}

}  // namespace

Compactor::Compactor(const StoreOptions& options, const DataFolder& folder, Contents& contents)
    : options_(options),
      folder_(folder),
      contents_(contents),
      lanes_(contents.snapshot().catalog->all_tablets()),
      sweepers_(sweepers_of(folder, contents)),
      width_(std::clamp<size_t>(usable_cores() / 2, 1, 4)),
      helpers_("compact", width_ - 1),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Compactor::compact_fully(const std::atomic<bool>& abandoned) {
  std::future<std::optional<Error>> result;
  contents_.update([&](Contents::State&) {
    const std::lock_guard lock(mutex_);
    result = requested_.emplace_back().get_future();
  });
  while (result.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
    if (abandoned) {
      throw Error(Code::cancelled, "the client hung up");
    }
  }
  if (const auto failure = result.get()) {
    throw Error(*failure);
  }
}

bool Compactor::is_requested() {
  const std::lock_guard lock(mutex_);
  return !requested_.empty();
}

void Compactor::run(const std::stop_token& stop) {
  name_thread("compact");
  std::optional<Position> swept;  // the flush that the last round saw
  const auto may_sweep = [&](const Catalog& catalog) {
    return (!catalog.tombstones.empty() || !options_.retention.empty()) &&
           (swept != catalog.flushed || std::ranges::any_of(lanes_, &Lane::worked));
  };
  const auto has_work = [&](const Contents::State& state) {
    const Catalog& catalog = *state.snapshot.catalog;
    return is_requested() || !waiting_.empty() ||
           (!folder_.disk().failure() && (busy() || backlog_of(catalog) > 0 || may_sweep(catalog)));
  };
  // It keeps no snapshot through the round, which would keep the runs that the round replaces.
  const auto await_work = [&]() -> std::optional<Position> {
    const auto state = contents_.wait(has_work, Clock::now() + options_.sweep_interval, stop);
    if (!has_work(state) || stop.stop_requested()) {
      return std::nullopt;
    }
    return state.snapshot.catalog->flushed;
  };
  while (!stop.stop_requested()) {
    swept = await_work();
    if (!swept) {
      continue;
    }
    begin_full();
    run_round(stop);
    if (std::ranges::none_of(lanes_, &Lane::worked) &&
        std::ranges::any_of(lanes_, [](const Lane& lane) { return lane.failure.has_value(); })) {
      sleep_unless_stopped(kPauseAfterFailure, stop);
    }
  }
}

void Compactor::begin_full() {
  const std::lock_guard lock(mutex_);
  if (waiting_.empty() && !requested_.empty()) {
    waiting_.swap(requested_);
    for (Lane& lane : lanes_) {
      lane = {.wants_full = true};
    }
  }
}

void Compactor::run_round(const std::stop_token& stop) {
  helpers_.for_each(lanes_.size(), width_, [&](size_t tablet) { take_turn(tablet, stop); });
  std::optional<Error> failure;
  std::optional<Error> obstacle;
  for (const Lane& lane : lanes_) {
    if (lane.failure) {
      failure = lane.failure;
      // Damage holds up no writer: the policy leaves that run alone from now on.
      obstacle = failure->code() == Code::damaged ? obstacle : failure;
    }
  }
  contents_.update([&](Contents::State& state) { state.compaction_failure = obstacle; });
  if (failure || std::ranges::none_of(lanes_, &Lane::in_full)) {
    end_full(failure);
  }
}

// A tablet that fails sits out for a while, and the others go on.
void Compactor::take_turn(size_t tablet, const std::stop_token& stop) {
  Lane& lane = lanes_[tablet];
  if (Clock::now() < lane.retry_at) {
    return;
  }
  const auto checkpoint = [&] {
    if (stop.stop_requested()) {
      throw Error(Code::overloaded, "the server is stopping");
    }
  };
  try {
    // A sweep goes first, because it may make the room that a merge needs.
    lane.worked = sweep(tablet, checkpoint);
    start_if_due(tablet);
    lane.worked = advance(tablet, checkpoint) || lane.worked;
    lane.failure.reset();
  } catch (const std::exception&) {
    const Error error = Error::current();
    if (!stop.stop_requested() && (!lane.failure || error.code() == Code::damaged)) {
      spdlog::error("cannot compact: {}", error.message());
    }
    lane = {.failure = error, .retry_at = Clock::now() + kPauseAfterFailure};
  }
}

bool Compactor::sweep(size_t tablet, const Checkpoint& checkpoint) {
  return tablet < sweepers_.size() && sweepers_[tablet].step(lanes_[tablet].claimed(), checkpoint);
}

void Compactor::start_if_due(size_t tablet) {
  Lane& lane = lanes_[tablet];
  const Snapshot snapshot = contents_.snapshot();
  const Tablet& generations = snapshot.catalog->tablet(tablet);
  if (std::exchange(lane.wants_full, false) && !is_fully_compacted(snapshot.runs_only(), tablet)) {
    lane.stack.emplace_back(folder_.runs(), snapshot, tablet, generations, options_.window, true);
    lane.in_full = true;
  } else if (const auto due = pick_merge(generations_after(generations, lane.claimed()));
             !due.empty()) {
    lane.stack.emplace_back(folder_.runs(), snapshot, tablet, due, options_.window, false);
  }
}

// Takes one step of the tablet's newest compaction, and returns whether there was any.
bool Compactor::advance(size_t tablet, const Checkpoint& checkpoint) {
  Lane& lane = lanes_[tablet];
  if (lane.stack.empty()) {
    return false;
  }
  Compaction& newest = lane.stack.back();
  if (!newest.step(checkpoint)) {
    return true;
  }
  if (newest.has_miscounted(contents_.snapshot())) {
    newest.start_over();
    return true;
  }
  contents_.commit([&](Catalog& catalog) { newest.install(catalog.tablet(tablet)); });
  lane.stack.pop_back();
  lane.in_full = lane.in_full && !lane.stack.empty();
  return true;
}

bool Compactor::busy() const {
  return std::ranges::any_of(lanes_, [](const Lane& lane) { return !lane.stack.empty(); });
}

void Compactor::end_full(const std::optional<Error>& failure) {
  for (Lane& lane : lanes_) {
    lane.wants_full = false;
    lane.in_full = false;
  }
  for (Caller& caller : std::exchange(waiting_, {})) {
    caller.set_value(failure);
  }
}

}  // namespace tablesalt
