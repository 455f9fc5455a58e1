#include "cluster/replica/follower.h"

#include <spdlog/spdlog.h>

#include "base/thread_pool.h"

namespace tablesalt {
namespace {

constexpr size_t kGroupBytes = 4 * MiB;
constexpr Position kRemembered = 4096;

// A reader lives on one NATS server. If that dies, the library takes half a minute to notice.
constexpr std::chrono::milliseconds kStall(1500);

// The mutations from `first` on that have come, or come soon. Throws if one is missing.
std::vector<Mutation> take_group(nats::StreamReader& reader, Position first) {
  std::vector<Mutation> group;
  for (size_t bytes = 0; bytes < kGroupBytes;) {
    auto entry = reader.next(group.empty() ? kRetryPause : std::chrono::milliseconds(0));
    if (!entry) {
      break;
    }
    if (const Position next = first + group.size(); entry->position == next) {
      bytes += group.emplace_back(std::move(entry->mutation)).bytes().size();
    } else if (entry->position > next) {
      throw Error(Code::unavailable, "NATS skipped from position {} to {}", next, entry->position);
    }
  }
  return group;
}

}  // namespace

Follower::Follower(const nats::Stream& stream, Store& store, std::function<void()> left_behind)
    : stream_(stream),
      store_(store),
      left_behind_(std::move(left_behind)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Follower::await(Position position, Clock::time_point deadline, WriteDone done) {
  if (const auto error = loss()) {
    done(&*error);
    return;
  }
  std::unique_lock lock(mutex_);
  if (position <= applied()) {
    lock.unlock();
    done(nullptr);
    return;
  }
  wanted_ = std::max(wanted_.load(), position);
  waiters_.emplace(position, Waiter{deadline, std::move(done)});
}

bool Follower::agrees(Position position, uint64_t hash) {
  const std::lock_guard lock(mutex_);
  const auto found = hashes_.find(position);
  return found == hashes_.end() || found->second == hash;
}

void Follower::note_loss() {
  if (!lost_.exchange(true)) {
    spdlog::error("{}", loss()->message());
  }
}

std::optional<Error> Follower::loss() const {
  if (!lost_) {
    return std::nullopt;
  }
  return Error(Code::unavailable,
               "NATS has lost messages of the stream {}; this node has up to position {}, and has "
               "stopped following; see `tablesalt detach --help`",
               stream_.name(), applied());
}

void Follower::fail_overdue() {
  std::vector<WriteDone> overdue;
  std::unique_lock lock(mutex_);
  for (auto at = waiters_.begin(); at != waiters_.end();) {
    if (at->second.deadline > Clock::now()) {
      ++at;
    } else {
      overdue.push_back(std::move(waiters_.extract(at++).mapped().done));
    }
  }
  if (overdue.empty()) {
    return;
  }
  const Error error(Code::unavailable, "this node is behind its stream{}{}; try again",
                    trouble_.empty() ? "" : ": ", trouble_);
  lock.unlock();
  for (const WriteDone& done : overdue) {
    done(&error);
  }
}

void Follower::run(const std::stop_token& stop) {
  name_thread("follow");
  for (std::string logged; !stop.stop_requested() && !lost_;) {
    try {
      follow(stop);
    } catch (const std::exception&) {
      const std::string trouble = Error::current().message();
      if (std::exchange(logged, trouble) != trouble) {
        spdlog::warn("{}", trouble);
      }
      {
        const std::lock_guard lock(mutex_);
        trouble_ = trouble;
      }
      std::this_thread::sleep_for(kRetryPause);
    }
  }
}

void Follower::follow(const std::stop_token& stop) {
  const nats::Stream::State state = stream_.state();
  if (state.first > applied() + 1) {
    left_behind_();
    throw Error(Code::unavailable, "the stream was trimmed past this node's data");
  }
  if (state.last < applied()) {
    throw Error(Code::unavailable, "the stream ends before this node's data");
  }
  nats::StreamReader reader = new_reader(state.last);
  for (auto in_step = Clock::now(); !stop.stop_requested();) {
    if (auto group = take_group(reader, applied() + 1); !group.empty()) {
      apply(std::move(group));
    } else if (wanted_ > applied()) {
      if (Clock::now() > in_step + kStall) {
        throw Error(Code::unavailable, "NATS stopped delivering the stream {}", stream_.name());
      }
      continue;
    }
    in_step = Clock::now();
  }
}

// A reader needs NATS's meta leader, whose election may take longer than the stream's. Until there
// is one, single messages keep the store up to date.
nats::StreamReader Follower::new_reader(Position last) {
  try {
    return {stream_, applied() + 1};
  } catch (const Error&) {
    for (const auto enough = Clock::now() + kRetryPause;
         applied() < last && Clock::now() < enough;) {
      std::vector<Mutation> group;
      group.push_back(stream_.entry_at(applied() + 1).mutation);
      apply(std::move(group));
    }
    throw;
  }
}

void Follower::apply(std::vector<Mutation> group) {
  if (const auto error = loss()) {
    throw Error(*error);
  }
  for (Position position = applied(); const Mutation& mutation : group) {
    const uint64_t hash = stable_hash(mutation.bytes());
    const std::lock_guard lock(mutex_);
    hashes_[++position] = hash;
    hashes_.erase(position - kRemembered);
  }
  store_.append(std::move(group));
  std::vector<WriteDone> reached;
  {
    const std::lock_guard lock(mutex_);
    trouble_.clear();
    for (const auto end = waiters_.upper_bound(applied()); waiters_.begin() != end;) {
      reached.push_back(std::move(waiters_.extract(waiters_.begin()).mapped().done));
    }
  }
  for (const WriteDone& done : reached) {
    done(nullptr);
  }
}

}  // namespace tablesalt
