#include "cluster/writer.h"

#include "cluster/replica/freshness.h"
#include "cluster/shards/remote_snapshot.h"
#include "store/labels/label_change.h"

namespace tablesalt {
namespace {

// Each waits for NATS, so this is how many messages can share one of its commits.
constexpr size_t kSenders = 32;

// What its writer is told if it turns out void. Only a conditional label change can.
std::optional<Error> refusal_if_void(const Mutation& mutation) {
  if (mutation.kind() != Mutation::Kind::labels || mutation.events() != 1) {
    return std::nullopt;
  }
  const LabelChange change = label_changes(mutation).front();
  return change.if_match ? std::optional(stale_labels(change.device)) : std::nullopt;
}

}  // namespace

struct ClusterWriter::Write {
  Mutation::Kind kind;
  std::vector<std::optional<Mutation>> parts;
  WriteDone done;
  Clock::time_point deadline = Clock::now() + kClusterPatience;
  std::mutex mutex;
  ptrdiff_t unfinished = 0;
  std::optional<Error> failure;
};

ClusterWriter::ClusterWriter(ShardLink::Means& links, Store& store, Follower& follower)
    : links_(links),
      membership_(links.membership),
      store_(store),
      follower_(follower),
      senders_("publish", kSenders) {
  for (size_t shard = 0; shard < membership_.options.shard.count; ++shard) {
    publishers_.emplace_back(membership_.connection, membership_.options, shard);
  }
}

void ClusterWriter::write(Mutation mutation, WriteDone done) {
  const auto write = std::make_shared<Write>();
  write->kind = mutation.kind();
  write->parts = split_by_shard(std::move(mutation), publishers_.size());
  write->done = std::move(done);
  if (auto refusal = write->kind == Mutation::Kind::write ? store_.refusal() : std::nullopt) {
    throw std::move(*refusal);
  }
  std::vector<size_t> shards;
  for (size_t shard = 0; shard < publishers_.size(); ++shard) {
    if (write->parts[shard]) {
      publishers_[shard].check_size(*write->parts[shard]);
      shards.push_back(shard);
    }
  }
  write->unfinished = std::ssize(shards);
  if (shards.empty()) {
    write->done(nullptr);
  }
  for (const size_t shard : shards) {
    post(write, [this, write, shard] { send(write, shard); });
  }
}

// If the step throws, that ends its part.
void ClusterWriter::post(const std::shared_ptr<Write>& write, std::function<void()> step) {
  senders_.post([this, write, step = std::move(step)] {
    try {
      step();
    } catch (const std::exception&) {
      const Error error = Error::current();
      end_part(write, &error);
    }
  });
}

void ClusterWriter::send(const std::shared_ptr<Write>& write, size_t shard) {
  const std::optional<Error> stale = refusal_if_void(*write->parts[shard]);
  const Position applied = follower_.applied();
  const uint64_t sequence = publishers_[shard].publish(*write->parts[shard], write->deadline);
  if (shard != membership_.options.shard.index) {
    end_part(write, stale && RemoteSnapshot(links_, shard).is_void(sequence) ? &*stale : nullptr);
    return;
  }
  const Position position = membership_.stream.origin().base + sequence;
  if (position <= applied) {
    follower_.note_loss();
  }
  const uint64_t hash = stable_hash(write->parts[shard]->bytes());
  follower_.await(position, write->deadline + Freshness::kMaxAge, [=, this](const Error* failure) {
    // The copy of the stream that this node follows may differ from the leader's.
    if (failure == nullptr && !follower_.agrees(position, hash)) {
      follower_.note_loss();
    }
    const std::optional<Error> loss = follower_.loss();
    const Error* const error = loss ? &*loss : failure;
    if (error != nullptr || !stale) {
      end_part(write, error);
      return;
    }
    post(write,
         [=, this] { end_part(write, store_.snapshot().is_void(position) ? &*stale : nullptr); });
  });
}

void ClusterWriter::end_part(const std::shared_ptr<Write>& write, const Error* error) {
  {
    const std::lock_guard lock(write->mutex);
    if (error != nullptr) {
      write->failure = *error;
    }
    if (--write->unfinished > 0) {
      return;
    }
  }
  if (write->kind != Mutation::Kind::registry || write->failure) {
    write->done(write->failure ? &*write->failure : nullptr);
    return;
  }
  spreaders_.post([this, write, doubted = Clock::now() + Freshness::kMaxAge] {
    spread_token_change(doubted);
    write->done(nullptr);
  });
}

// A node checks a writer's token without asking NATS, so each is told to catch up. One that cannot
// be told doubts its tokens by that time.
void ClusterWriter::spread_token_change(Clock::time_point doubted) {
  if (Clock::now() >= doubted) {
    return;
  }
  try {
    membership_.directory.refresh();
    for (const Member& member : membership_.directory.others()) {
      make_catch_up(membership_, member, doubted);
    }
  } catch (const std::exception&) {
    std::this_thread::sleep_until(doubted);
  }
}

}  // namespace tablesalt
