#include "store/write/committer.h"

#include <spdlog/spdlog.h>

#include <future>
#include <latch>

#include "base/thread_pool.h"
#include "store/compaction/policy.h"
#include "store/write/disk_reserve.h"

namespace tablesalt {
namespace {

constexpr size_t kMaxGroupBytes = 4 * MiB;
constexpr double kCrowd = 8;
constexpr std::chrono::seconds kFailureMemory(5);

}  // namespace

Committer::Committer(const StoreOptions& options, const DataFolder& folder, Contents& contents,
                     LogSegments* segments)
    : options_(options),
      folder_(folder),
      contents_(contents),
      log_(segments, contents.snapshot().position),
      load_(contents.snapshot().tablets()),
      tidier_(options, folder, contents),
      active_bytes_(contents.active().memory_bytes()),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Committer::write(Mutation mutation, WriteDone done) {
  enqueue(std::move(mutation), std::move(done));
}

void Committer::append(std::vector<Mutation> mutations) {
  struct Outcome {
    std::latch unfinished;
    std::optional<Error> failure;
  };
  const std::shared_ptr<Outcome> outcome(new Outcome{std::latch(std::ssize(mutations))});
  const WriteDone done = [outcome](const Error* error) {
    if (error != nullptr && error->code() != Code::stale && !outcome->failure) {
      outcome->failure = *error;
    }
    outcome->unfinished.count_down();
  };
  for (Position position = contents_.snapshot().position; Mutation & mutation : mutations) {
    enqueue(std::move(mutation), done, ++position);
  }
  outcome->unfinished.wait();
  if (outcome->failure) {
    throw Error(*outcome->failure);
  }
}

std::optional<Error> Committer::freeze() {
  const auto failure = std::make_shared<std::promise<std::optional<Error>>>();
  auto result = failure->get_future();
  enqueue(std::nullopt, [failure](const Error* error) {
    failure->set_value(error != nullptr ? std::optional(*error) : std::nullopt);
  });
  return result.get();
}

void Committer::enqueue(std::optional<Mutation> mutation, WriteDone done, Position position) {
  const auto deadline = Clock::now() + options_.write_patience;
  std::unique_lock lock(mutex_);
  queue_.push_back({std::move(mutation), std::move(done), deadline, position});
  if (queue_.size() == 1) {
    lock.unlock();
    queued_.notify_one();
  }
}

void Committer::stop() {
  thread_ = {};
  if (contents_.snapshot().catalog->flushed == log_.last()) {
    log_.trim();
  }
}

void Committer::run(const std::stop_token& stop) {
  name_thread("commit");
  double recent_writers = 0;
  for (std::vector<Request> group; take_group(group, stop); group.clear(), tidy()) {
    if (group.empty()) {
      continue;
    }
    // With many writers, a commit that waits for the network threads to pause serves more of them.
    recent_writers += (static_cast<double>(group.size()) - recent_writers) / 8;
    set_wakes_politely(recent_writers >= kCrowd);
    std::optional<Error> failure;
    try {
      if (group.front().mutation) {
        commit(group);
      } else {
        freeze_memtable();
      }
    } catch (const std::exception&) {
      failure = Error::current();
    }
    for (const Request& request : group) {
      const std::optional<Error>& error = failure ? failure : request.refusal;
      request.done(error ? &*error : nullptr);
    }
    if (options_.after_group) {
      options_.after_group();
    }
  }
}

// A group is some writes, some label changes, some deletes, or one freeze. It is empty when it is
// time to tidy.
bool Committer::take_group(std::vector<Request>& group, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (!queued_.wait_until(lock, stop, tidier_.next_look(), [&] { return !queue_.empty(); })) {
    return !stop.stop_requested();
  }
  size_t bytes = 0;
  do {
    const Request& taken = group.emplace_back(std::move(queue_.front()));
    queue_.pop_front();
    bytes += taken.mutation ? taken.mutation->bytes().size() : kMaxGroupBytes;
  } while (bytes < kMaxGroupBytes && !queue_.empty() && queue_.front().mutation &&
           queue_.front().is_of_labels() == group.front().is_of_labels() &&
           queue_.front().is_delete() == group.front().is_delete());
  return true;
}

void Committer::commit(std::span<Request> group) {
  if (group.front().position > log_.last() + 1) {
    throw Error(Code::cancelled, "the mutation before this one failed");
  }
  std::vector<std::string_view> mutations;
  mutations.reserve(group.size());
  size_t bytes = 0;
  for (const Request& request : group) {
    bytes += mutations.emplace_back(request.mutation->bytes()).size();
  }
  make_room(group, bytes);
  const Position first = log_.last() + 1;
  const std::optional<Mutation> label_rows = decide_labels(group, first);
  const auto start = Clock::now();
  try {
    log_.append(mutations);
    log_failed_at_ = Clock::time_point::min();
  } catch (const Error& error) {
    const std::lock_guard lock(mutex_);
    log_failure_ = error;
    log_failed_at_ = start;
    throw;
  }
  if (options_.on_sync && !options_.replica) {
    options_.on_sync(Clock::now() - start);
  }
  apply(group, first, label_rows);
}

// This reads runs, which can fail, so it comes before the log has the group.
std::optional<Mutation> Committer::decide_labels(std::span<Request> group, Position first) const {
  if (!group.front().is_of_labels()) {
    return std::nullopt;
  }
  std::vector<LabelEffects::Cause> causes;
  for (const Request& request : group) {
    causes.push_back({first + causes.size(), &*request.mutation});
  }
  LabelEffects effects = LabelEffects::of(causes, contents_.snapshot());
  for (const auto& [position, error] : effects.refusals) {
    group[position - first].refusal = error;
  }
  return std::move(effects.rows);
}

// Memory that lacked part of the log would be flushed as if it were whole. So a failure here ends
// the process, and the next start replays the log.
void Committer::apply(std::span<const Request> group, Position first,
                      const std::optional<Mutation>& label_rows) noexcept {
  Memtable& memtable = contents_.active();
  std::vector<uint64_t> events = memtable.events_by_tablet();
  for (const Request& request : group) {
    memtable.apply(first++, *request.mutation);
    if (request.mutation->kind() == Mutation::Kind::registry && options_.on_registry) {
      options_.on_registry(*request.mutation);
    }
  }
  if (label_rows) {
    memtable.apply(log_.last(), *label_rows);
  }
  contents_.publish(log_.last());
  active_bytes_ = memtable.memory_bytes();
  std::ranges::transform(memtable.events_by_tablet(), events, events.begin(), std::minus());
  load_.add(events, wall_time());
}

// Deletes are how a full disk is mended, so they may use the reserve, and wait for no flush.
void Committer::make_room(std::span<const Request> group, size_t bytes) {
  const bool deletes = group.front().is_delete();
  if (const auto error =
          deletes ? folder_.disk().failure()
                  : disk_refusal(folder_, contents_.state(), active_bytes_ + 2 * bytes)) {
    throw Error(*error);
  }
  if (!deletes && (active_bytes_ >= options_.memtable_bytes ||
                   log_.segment_bytes() >= 2 * options_.memtable_bytes)) {
    wait_for_room(group.front().deadline);
    freeze_memtable();
  }
}

void Committer::wait_for_room(Clock::time_point deadline) const {
  const auto may_freeze = [](const Contents::State& state) {
    return !state.snapshot.frozen && !is_behind(*state.snapshot.catalog);
  };
  const auto hopeless = [](const Contents::State& state) {
    return state.snapshot.frozen ? state.flush_failure : state.compaction_failure;
  };
  const Contents::State state = contents_.wait(
      [&](const Contents::State& now) { return may_freeze(now) || hopeless(now); }, deadline);
  if (!may_freeze(state)) {
    throw hopeless(state).value_or(
        Error(Code::overloaded,
              "writes are coming faster than the disk can take them; nothing was stored, so send "
              "these again"));
  }
}

void Committer::freeze_memtable() {
  const Snapshot now = contents_.snapshot();
  if (const Position flushed = now.catalog->flushed; !now.frozen && flushed < log_.last()) {
    log_.rotate(flushed);
    contents_.freeze();
    active_bytes_ = 0;
  }
}

void Committer::tidy() noexcept {
  try {
    if (const Tidier::Chore chore = tidier_.look(Clock::now()); chore == Tidier::Chore::flush) {
      freeze_memtable();
    } else if (chore == Tidier::Chore::trim_log) {
      log_.trim();
    }
  } catch (const std::exception& error) {
    spdlog::warn("cannot give disk back yet: {}", error.what());
  }
}

// A failed log write is forgotten after a while, or a balancer would never send the write that
// shows that the log works again.
std::optional<Error> Committer::refusal() const {
  if (auto error = disk_refusal(folder_, contents_.state(), active_bytes_)) {
    return error;
  }
  const std::lock_guard lock(mutex_);
  return Clock::now() < log_failed_at_.load() + kFailureMemory ? log_failure_ : std::nullopt;
}

}  // namespace tablesalt
