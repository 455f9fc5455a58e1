#include "cluster/shards/protocol.h"

namespace tablesalt {

std::string addressee(const ClusterOptions& options, size_t shard) {
  return fmt::format("?to={}.{}.{}", options.name, shard, kFormatVersion);
}

void put_failure(Bytes& out, const Error& error) {
  out.put(uint8_t{1});
  out.put(error.code());
  out.append(error.message());
}

void put_success(Bytes& out) { out.put(uint8_t{0}); }

void take_outcome(std::string& reply) {
  if (Decoder in(reply); in.count(1) == 1) {
    const auto code = static_cast<Code>(in.count(static_cast<uint64_t>(Code::internal)));
    throw Error(code, "{}", in.rest());
  }
  reply.erase(0, 1);
}

void put_part(Bytes& out, Part part) { put_varint(out, static_cast<uint64_t>(part)); }

Part take_part(Decoder& in) {
  return static_cast<Part>(in.count(static_cast<uint64_t>(Part::label_index)));
}

void put_filter(Bytes& out, const Filter& filter) {
  put_selection(out, filter.selection);
  put_varint(out, filter.conditions.size());
  for (const Condition& condition : filter.conditions) {
    put_sized(out, condition.text());
  }
  put_varint(out, filter.labels.size());
  for (const Label& label : filter.labels) {
    put_sized(out, label.name);
    put_sized(out, label.value);
  }
}

Filter take_filter(Decoder& in) {
  Filter filter{take_selection(in)};
  for (uint64_t left = in.varint(); left > 0; --left) {
    filter.conditions.push_back(Condition::parse(in.sized()).or_throw());
  }
  for (uint64_t left = in.varint(); left > 0; --left) {
    filter.labels.push_back({std::string(in.sized()), std::string(in.sized())});
  }
  return filter;
}

// Neighbours mostly share their field names, which are then sent once.
void put_groups(Bytes& out, std::span<const Group> groups) {
  const std::vector<std::string>* known = nullptr;
  for (const Group& group : groups) {
    put_sized(out, group.name);
    if (known == group.field_names.get()) {
      put_varint(out, 0);
    } else {
      known = group.field_names.get();
      put_varint(out, known->size());
      std::ranges::for_each(*known, [&](const std::string& name) { put_sized(out, name); });
    }
    put_varint(out, group.cells.size());
    for (const Group::Cell& cell : group.cells) {
      put_signed(out, cell.bucket);
      put_varint(out, cell.field);
      cell.statistics.encode(out);
    }
  }
}

std::deque<Group> take_groups(Decoder& in) {
  std::deque<Group> groups;
  auto known = std::make_shared<std::vector<std::string>>();
  while (!in.done()) {
    Group& group = groups.emplace_back(Group{std::string(in.sized())});
    if (const size_t names = in.count(in.rest().size()); names > 0) {
      known = std::make_shared<std::vector<std::string>>(names);
      std::ranges::generate(*known, [&] { return in.sized(); });
    }
    require(!known->empty(), "a group has no fields");
    group.field_names = known;
    for (uint64_t left = in.varint(); left > 0; --left) {
      group.cells.push_back(
          {in.signed_varint(), in.count(known->size() - 1), Statistics::decode(in)});
    }
  }
  return groups;
}

}  // namespace tablesalt
