#include "store/shard.h"

#include <algorithm>

#include "base/text.h"

namespace tablesalt {
namespace {

using Parts = std::vector<std::optional<Mutation>>;

Parts split_events(const Mutation& mutation, size_t shards) {
  const std::vector<std::string_view> names = mutation.name_list();
  std::vector<MutationBuilder> builders;
  for (size_t shard = 0; shard < shards; ++shard) {
    builders.emplace_back(mutation.bytes().size() / shards);
    for (const std::string_view name : names) {
      builders.back().add_name(name);
    }
  }
  mutation.for_each_event([&](std::string_view device, EventRecord record) {
    builders[shard_of(device, shards)].add_event(device, record);
  });
  Parts parts(shards);
  for (size_t shard = 0; shard < shards; ++shard) {
    if (builders[shard].mark().events > 0) {
      parts[shard] = std::move(builders[shard]).finish(mutation.kind());
    }
  }
  return parts;
}

Parts split_delete(const Selection& deleted, size_t shards) {
  Parts parts(shards);
  for (Shard shard{0, shards}; shard.index < shards; ++shard.index) {
    Selection part = deleted;
    if (deleted.devices.list() != nullptr) {
      std::vector<std::string> held = *deleted.devices.list();
      std::erase_if(held, [&](const std::string& device) { return !shard.holds(device); });
      part.devices.narrow_to(std::move(held));
    }
    if (!part.devices.is_empty()) {
      parts[shard.index] = Mutation::erase(part);
    }
  }
  return parts;
}

}  // namespace

bool Shard::may_hold_any(const DeviceSet& devices) const {
  return devices.list() == nullptr ||
         std::ranges::any_of(*devices.list(), [&](const auto& device) { return holds(device); });
}

Result<Shard> parse_shard(std::string_view text) {
  const size_t slash = text.find('/');
  const auto index = parse_whole<size_t>(text.substr(0, slash));
  const auto count = parse_whole<size_t>(text.substr(slash + 1));
  if (slash == std::string_view::npos || !index || !count || *index >= *count ||
      *count > kMaxShards) {
    return Error(Code::bad_parameter,
                 "{} is not like 0/2, the first of two shards; there may be {} at most",
                 excerpt(text), kMaxShards);
  }
  return Shard{*index, *count};
}

Parts split_by_shard(Mutation mutation, size_t shards) {
  Parts parts(shards);
  if (shards == 1) {
    parts.front() = std::move(mutation);
  } else if (mutation.kind() == Mutation::Kind::erase) {
    parts = split_delete(mutation.erased(), shards);
  } else if (mutation.kind() == Mutation::Kind::registry) {
    std::ranges::generate(parts, [&] { return Mutation::parse(mutation.bytes()); });
  } else {
    parts = split_events(mutation, shards);
  }
  return parts;
}

}  // namespace tablesalt
