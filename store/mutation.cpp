#include "store/mutation.h"

#include "base/limits.h"

namespace tablesalt {
namespace {

void check_cells(Decoder cells, size_t names) {
  while (!cells.done()) {
    require(cells.varint() < names, "a cell has no name");
    const auto tag = cells.fixed<uint8_t>();
    const auto type = static_cast<Type>(tag >> 3);
    require(type <= Type::text, "a cell has an unknown type");
    uint64_t bits = 0;
    copy_to(reinterpret_cast<char*>(&bits), cells.take((tag & 7) + 1));
    if (type == Type::text) {
      require(cells.take(unzigzag(bits)).size() <= kMaxTextBytes, "a text is too long");
    }
  }
}

void check_event(Decoder& in, size_t names) {
  const auto size = in.fixed<uint32_t>();
  const auto time = in.fixed<Nanos>();
  require(time != kDawn && time != kDusk, "a time is out of range");
  in.fixed<uint32_t>();
  check_cells(Decoder(in.take(size - kRecordHeaderBytes)), names);
  require(!in.take(in.fixed<uint8_t>()).empty(), "an event has no device");
}

}  // namespace

Mutation Mutation::parse(std::string_view bytes) {
  Decoder in(bytes);
  const auto kind = in.fixed<Kind>();
  if (kind == Kind::erase) {
    require(in.fixed<uint32_t>() == 0 && in.fixed<uint32_t>() == kHeaderBytes,
            "a delete has events");
    take_selection(in);
    require(in.done(), "a delete has more than its selection");
    return Mutation(Bytes(bytes));
  }
  require(kind == Kind::write || kind == Kind::registry || kind == Kind::labels,
          "a mutation is of an unknown kind");
  const auto event_count = in.fixed<uint32_t>();
  Decoder events(in.take(in.fixed<uint32_t>() - kHeaderBytes));
  size_t name_count = 0;
  for_each_name(in.rest(), [&](std::string_view) { ++name_count; });
  for (uint32_t i = 0; i < event_count; ++i) {
    check_event(events, name_count);
  }
  require(events.done(), "a mutation has more events than it says");
  return Mutation(Bytes(bytes));
}

Mutation Mutation::erase(const Selection& selection) {
  Mutation mutation = MutationBuilder().finish(Kind::erase);
  put_selection(mutation.bytes_, selection);
  return mutation;
}

Selection Mutation::erased() const {
  Decoder in(bytes().substr(kHeaderBytes));
  return take_selection(in);
}

std::vector<std::string_view> Mutation::name_list() const {
  std::vector<std::string_view> list;
  for_each_name(names(), [&](std::string_view name) { list.push_back(name); });
  return list;
}

MutationBuilder::MutationBuilder(size_t expected_bytes) {
  bytes_.reserve(expected_bytes + 256);
  names_.reserve(128);
  rewind({Mutation::kHeaderBytes, 0});
}

uint32_t MutationBuilder::add_name(std::string_view name) {
  names_.put(static_cast<uint8_t>(name.size()));
  names_.append(name);
  return name_count_++;
}

void MutationBuilder::end_event(std::string_view device, Nanos time, uint32_t seq) {
  EventRecord::write_header(bytes_.data() + mark_.bytes, bytes_.size() - mark_.bytes, time, seq);
  char* const end = bytes_.room(1 + device.size() + kRecordHeaderBytes);
  bytes_.end_at(copy_to(store_at(end, static_cast<uint8_t>(device.size())), device));
  rewind({bytes_.size(), mark_.events + 1});
}

void MutationBuilder::rewind(Mark mark) {
  mark_ = mark;
  bytes_.truncate(mark.bytes + kRecordHeaderBytes);  // room for the next event's header
}

Mutation MutationBuilder::finish(Mutation::Kind kind) && {
  store_at(store_at(store_at(bytes_.data(), kind), mark_.events),
           static_cast<uint32_t>(mark_.bytes));
  bytes_.truncate(mark_.bytes);
  bytes_.append(names_.view());
  return Mutation(std::move(bytes_));
}

}  // namespace tablesalt
