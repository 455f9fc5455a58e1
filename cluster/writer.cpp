#include "cluster/writer.h"

#include "cluster/joined_writes.h"
#include "cluster/replica/freshness.h"
#include "cluster/shards/remote_snapshot.h"
#include "http/message.h"
#include "store/labels/label_change.h"

namespace tablesalt {
namespace {

// Messages under way to one shard. NATS spends far more on a message than on an event in it, so
// small writes that come meanwhile wait, and share the next.
constexpr size_t kSenders = 3;
constexpr size_t kSharedBytes = 128 * KiB;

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
      senders_("publish", kSenders * membership_.options.shard.count) {
  for (size_t shard = 0; shard < membership_.options.shard.count; ++shard) {
    outboxes_.push_back({{membership_.connection, membership_.options, shard}});
  }
}

void ClusterWriter::write(Mutation mutation, WriteDone done) {
  const auto write = std::make_shared<Write>();
  write->kind = mutation.kind();
  write->parts = split_by_shard(std::move(mutation), outboxes_.size());
  write->done = std::move(done);
  if (auto refusal = write->kind == Mutation::Kind::write ? store_.refusal() : std::nullopt) {
    throw std::move(*refusal);
  }
  for (size_t shard = 0; shard < outboxes_.size(); ++shard) {
    if (write->parts[shard]) {
      outboxes_[shard].publisher.check_size(*write->parts[shard]);
      ++write->unfinished;
    }
  }
  if (write->unfinished == 0) {
    write->done(nullptr);
    http::release_held_replies();
    return;
  }
  const std::lock_guard lock(mutex_);
  for (size_t shard = 0; shard < outboxes_.size(); ++shard) {
    if (Outbox& outbox = outboxes_[shard]; write->parts[shard]) {
      outbox.waiting.push_back(write);
      if (outbox.senders < kSenders) {
        ++outbox.senders;
        senders_.post([this, shard] { keep_sending(shard); });
      }
    }
  }
}

void ClusterWriter::keep_sending(size_t shard) {
  for (Group group = take_group(shard); !group.empty(); group = take_group(shard)) {
    try {
      send(group, shard);
    } catch (const std::exception&) {
      const Error error = Error::current();
      end_parts(group, &error);
    }
  }
}

// An empty group ends its sender.
ClusterWriter::Group ClusterWriter::take_group(size_t shard) {
  Outbox& outbox = outboxes_[shard];
  const size_t most = std::min(kSharedBytes, outbox.publisher.max_bytes() / 2);
  const std::lock_guard lock(mutex_);
  Group group;
  for (size_t bytes = 0; !outbox.waiting.empty(); outbox.waiting.pop_front()) {
    const Write& next = *outbox.waiting.front();
    bytes += next.kind == Mutation::Kind::write ? next.parts[shard]->bytes().size() : most;
    if (!group.empty() && bytes > most) {
      break;
    }
    group.push_back(std::move(outbox.waiting.front()));
  }
  outbox.senders -= group.empty() ? 1 : 0;
  return group;
}

void ClusterWriter::send(const Group& group, size_t shard) {
  std::vector<const Mutation*> parts(group.size());
  std::ranges::transform(group, parts.begin(), [&](auto& write) { return &*write->parts[shard]; });
  const auto joined = parts.size() > 1 ? std::optional(joined_writes(parts)) : std::nullopt;
  const Mutation& message = joined ? *joined : *parts.front();
  const Position applied = follower_.applied();
  const uint64_t sequence = outboxes_[shard].publisher.publish(message, group.front()->deadline);
  if (shard != membership_.options.shard.index) {
    const std::optional<Error> stale = refusal_if_void(message);
    end_parts(group, stale && RemoteSnapshot(links_, shard).is_void(sequence) ? &*stale : nullptr);
    return;
  }
  const Position position = membership_.stream.origin().base + sequence;
  if (position <= applied) {
    follower_.note_loss();
  }
  await_own(group, message, position);
}

void ClusterWriter::await_own(const Group& group, const Mutation& message, Position position) {
  const auto outcome = [this, position, hash = stable_hash(message.bytes()),
                        stale = refusal_if_void(message)]() -> std::optional<Error> {
    // The copy of the stream that this node follows may differ from the leader's.
    if (!follower_.agrees(position, hash)) {
      follower_.note_loss();
    }
    try {
      const bool is_void = stale && store_.snapshot().is_void(position);
      return is_void ? stale : follower_.loss();
    } catch (const std::exception&) {
      return Error::current();
    }
  };
  const auto deadline = group.front()->deadline + Freshness::kMaxAge;
  follower_.await(position, deadline, [this, group, outcome](const Error* failure) {
    const std::optional<Error> error = failure != nullptr ? *failure : outcome();
    end_parts(group, error ? &*error : nullptr);
  });
}

void ClusterWriter::end_parts(const Group& group, const Error* error) {
  for (const auto& write : group) {
    end_part(write, error);
  }
  http::release_held_replies();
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
    http::release_held_replies();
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
