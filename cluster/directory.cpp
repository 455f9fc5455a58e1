#include "cluster/directory.h"

#include <re2/re2.h>

#include <algorithm>
#include <limits>

namespace tablesalt {
namespace {

constexpr std::chrono::seconds kLately(3);

std::string key_of(size_t number) { return fmt::format("node.{}", number); }

Member member_in(const std::string& entry) {
  static const RE2 pattern(R"((\S+) (\S+) shard (\d+) flushed (\d+) (ready|waiting))");
  Member member;
  std::string state;
  if (!RE2::FullMatch(entry, pattern, &member.name, &member.url, &member.shard, &member.flushed,
                      &state)) {
    throw Error(Code::unknown_format, "NATS holds {} as a node's entry", excerpt(entry));
  }
  member.ready = state == "ready";
  return member;
}

}  // namespace

Directory::Directory(const nats::Connection& connection, const ClusterOptions& options)
    : options_(options), bucket_(connection, options) {
  const std::string shards = std::to_string(options.shard.count);
  if (const std::string agreed = bucket_.claim("shards", shards); agreed != shards) {
    throw Error(Code::bad_config, "shard: the cluster {} was made with {} shards, not {}",
                options.name, agreed, shards);
  }
  number_ = claim_number();
}

std::string Directory::entry(Position flushed, bool ready) const {
  return fmt::format("{} {} shard {} flushed {} {}", options_.node, options_.advertise,
                     options_.shard.index, flushed, ready ? "ready" : "waiting");
}

// A name keeps its number for ever, so the numbers in use have no gaps.
size_t Directory::claim_number() const {
  for (size_t number = 0; number < kMaxNodes; ++number) {
    if (member_in(bucket_.claim(key_of(number), entry(std::numeric_limits<Position>::max(), false)))
            .name == options_.node) {
      return number;
    }
  }
  throw Error(Code::bad_config, "node: a cluster may have {} names; take that of a node now gone",
              kMaxNodes);
}

void Directory::announce(Position flushed, bool ready) const {
  bucket_.put(key_of(number_), entry(flushed, ready));
}

void Directory::refresh() {
  std::vector<nats::Bucket::Entry> entries;
  Nanos latest = kDawn;
  while (auto found = bucket_.get(key_of(entries.size()))) {
    latest = std::max(latest, entries.emplace_back(std::move(*found)).written);
  }
  std::vector<Member> members;
  for (size_t i = 1; i <= entries.size(); ++i) {
    // Each node starts after its own number, so that they do not all ask the same replica.
    const size_t number = (number_ + i) % entries.size();
    const std::chrono::nanoseconds silence(latest - entries[number].written);
    if (number != number_ && (silence < kLately || silence < options_.replica_timeout)) {
      Member& member = members.emplace_back(member_in(entries[number].value));
      member.ready = member.ready && silence < kLately;
    }
  }
  std::ranges::stable_partition(members, &Member::ready);
  const std::lock_guard lock(mutex_);
  others_ = std::move(members);
}

std::vector<Member> Directory::others() const {
  const std::lock_guard lock(mutex_);
  return others_;
}

std::vector<Member> Directory::others_in(size_t shard) const {
  std::vector<Member> members = others();
  std::erase_if(members, [&](const Member& member) { return member.shard != shard; });
  return members;
}

}  // namespace tablesalt
