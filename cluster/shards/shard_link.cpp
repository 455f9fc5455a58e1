#include "cluster/shards/shard_link.h"

#include <spdlog/spdlog.h>

namespace tablesalt {
namespace {

// After this, a replica may be paused or cut off, and another is asked.
constexpr std::chrono::seconds kPromptly(2);

std::string ask(Membership& membership, const Member& node, Call call, uint64_t lease,
                std::string_view arguments, std::chrono::milliseconds timeout) {
  Bytes request;
  request.put(call);
  put_varint(request, lease);
  request.append(arguments);
  std::string reply = membership.peers.post(
      node.url, "/v1/cluster/call" + addressee(membership.options, node.shard), request.view(),
      timeout);
  take_outcome(reply);
  return reply;
}

}  // namespace

ShardLink::~ShardLink() {
  if (!lease_) {
    return;
  }
  means_.callers.post([&membership = means_.membership, lease = std::move(*lease_)] {
    try {
      ask(membership, lease.replica, Call::close, lease.id, {}, kRetryPause);
    } catch (const std::exception& error) {
      spdlog::debug("a snapshot is left to expire: {}", error.what());
    }
  });
}

std::string ShardLink::call(Call call, std::string_view arguments) {
  const Lease& held = lease();
  return ask(means_.membership, held.replica, call, held.id, arguments, means_.timeout);
}

const ShardLink::Lease& ShardLink::lease() {
  const std::lock_guard lock(mutex_);
  return lease_ ? *lease_ : lease_.emplace(open());
}

// Replicas that are slow may be waiting for an election, and are asked again. If all refuse at
// once, the only hope is that the directory is out of date.
ShardLink::Lease ShardLink::open() const {
  Membership& membership = means_.membership;
  const auto deadline = Clock::now() + kClusterPatience;
  std::string failure = "it has none";
  for (bool refreshed = false; Clock::now() < deadline;) {
    const auto start = Clock::now();
    for (const Member& replica : membership.directory.others_in(shard_.index)) {
      try {
        return {replica, Decoder(ask(membership, replica, Call::open, 0, {}, kPromptly)).varint()};
      } catch (const Error& error) {
        failure = error.message();
      }
    }
    if (refreshed && Clock::now() < start + kPromptly) {
      break;
    }
    try {
      membership.directory.refresh();
      refreshed = true;
    } catch (const Error&) {
      std::this_thread::sleep_for(kRetryPause);
    }
  }
  throw Error(Code::unavailable, "no replica of shard {}/{} answers: {}", shard_.index,
              shard_.count, failure);
}

void make_catch_up(Membership& membership, const Member& node, Clock::time_point deadline) {
  ask(membership, node, Call::catch_up, 0, {},
      std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()));
}

}  // namespace tablesalt
