#include "store/memtable/memtable.h"

#include <boost/sort/spinsort/spinsort.hpp>

#include <algorithm>
#include <ranges>

namespace tablesalt {
namespace {

// The home of events that go to the tablet of their salt, and not to one of the last two.
constexpr size_t kBySalt = 0;

// A device's chunks lie all over the memtable, and each event's size gives the place of the next,
// so without this a reader would wait for one cache line after another.
void prefetch(const void* start, ptrdiff_t bytes) {
  constexpr ptrdiff_t kLineBytes = 64;
  for (ptrdiff_t offset = 0; offset <= bytes; offset += kLineBytes) {
    __builtin_prefetch(static_cast<const char*>(start) + offset);
  }
}

}  // namespace

// A stretch of one device's events, each an Origin pointer and a record. They follow the struct.
struct Memtable::Chunk {
  Chunk* next = nullptr;  // these two are set when the next chunk is added
  const char* end = nullptr;

  const char* begin() const { return reinterpret_cast<const char*>(this + 1); }
};

struct Memtable::Device {
  HashedName id;
  char* end = nullptr;  // of the events in the last chunk
  uint32_t left_bytes = 0;
  uint32_t events = 0;
  uint32_t tablet = 0;
  Chunk* first = nullptr;
  Chunk* last = nullptr;
};

size_t Memtable::ByName::operator()(const Device* device) const { return device->id.hash; }

bool Memtable::ByName::operator()(const HashedName& name, const Device* device) const {
  return name.hash == device->id.hash && name.name == device->id.name;
}

Memtable::Memtable(size_t tablets, std::shared_ptr<PagePool> pool)
    : arena_(std::move(pool)), tablets_(tablets + 2) {}

void Memtable::apply(Position position, const Mutation& mutation) {
  switch (mutation.kind()) {
    case Mutation::Kind::write:
      return add_events(position, mutation, kBySalt);
    case Mutation::Kind::registry:
      return add_events(position, mutation, registry_tablet());
    case Mutation::Kind::label_rows:
      return add_events(position, mutation, label_tablet());
    case Mutation::Kind::erase:
      return add_tombstone(position, mutation);
    case Mutation::Kind::labels:
      return;
  }
}

void Memtable::add_tombstone(Position position, const Mutation& mutation) {
  auto tombstone = std::make_shared<const Tombstone>(position, mutation.erased(), tablets());
  const std::lock_guard lock(mutex_);
  tombstones_.push_back(std::move(tombstone));
  tombstone_bytes_ += sizeof(Tombstone) + 4 * mutation.bytes().size();
}

void Memtable::add_events(Position position, const Mutation& mutation, size_t home) {
  const std::lock_guard lock(mutex_);
  const void* const origin = arena_.make(Origin{position, fields_of(mutation.names())});
  mutation.for_each_event([&](std::string_view name, EventRecord record) {
    Device& device = device_named(name, home);
    const size_t bytes = sizeof origin + record.bytes().size();
    if (device.left_bytes < bytes) {
      add_chunk(device, bytes);
    }
    device.end = copy_to(store_at(device.end, origin), record.bytes());
    device.left_bytes -= bytes;
    ++device.events;
    Tablet& tablet = tablets_[device.tablet];
    ++tablet.events;
    tablet.extent.cover({{record.time(), record.time()}, record.seq() != 0});
  });
}

// Senders repeat their field names, so most mutations find their list already made.
std::span<const Memtable::Field> Memtable::fields_of(std::string_view names) {
  if (const auto known = name_lists_.find(names); known != name_lists_.end()) {
    return known->second;
  }
  names = arena_.copy(names);
  std::vector<Field> fields;
  Mutation::for_each_name(names, [&](std::string_view name) {
    fields.push_back({name, field_ids_.try_emplace(name, field_ids_.size()).first->second});
  });
  auto* const list = reinterpret_cast<Field*>(arena_.allocate(fields.size() * sizeof(Field)));
  std::uninitialized_copy(fields.begin(), fields.end(), list);
  return name_lists_[names] = {list, fields.size()};
}

// Their own hashes keep the entries of the last two tablets apart from a device of the same name.
uint64_t Memtable::hash_in(size_t tablet, std::string_view name) const {
  return stable_hash(name) + (tablet < tablets() ? 0 : tablet);
}

Memtable::Device& Memtable::device_named(std::string_view name, size_t home) {
  const uint64_t hash = hash_in(home, name);
  if (const auto known = devices_.find(HashedName{name, hash}); known != devices_.end()) {
    return **known;
  }
  Device* const device = arena_.make(Device{{arena_.copy(name), hash}});
  device->tablet = static_cast<uint32_t>(home == kBySalt ? salt_of(hash, tablets()) : home);
  devices_.insert(device);
  tablets_[device->tablet].devices.push_back(device);
  return *device;
}

// Chunks grow with the device, so that a million devices with one event each waste nothing.
void Memtable::add_chunk(Device& device, size_t needed_bytes) {
  constexpr size_t kMaxChunkBytes = 2 * KiB;
  const size_t bytes =
      std::max(needed_bytes, std::min(needed_bytes * device.events, kMaxChunkBytes));
  char* const memory = arena_.allocate(sizeof(Chunk) + bytes);
  auto* const chunk = new (memory) Chunk();
  if (device.last == nullptr) {
    device.first = chunk;
  } else {
    *device.last = {chunk, device.end};
  }
  device.last = chunk;
  device.end = memory + sizeof(Chunk);
  device.left_bytes = static_cast<uint32_t>(bytes);
}

size_t Memtable::memory_bytes() const {
  constexpr size_t kIndexBytes = 56;  // for an entry in a half-full table, and in the sorted lists
  return arena_.used_bytes() + tombstone_bytes_ +
         kIndexBytes * (devices_.size() + field_ids_.size() + name_lists_.size());
}

std::vector<uint64_t> Memtable::events_by_tablet() const {
  std::vector<uint64_t> events(tablets());
  std::ranges::transform(std::span(tablets_).first(tablets()), events.begin(), &Tablet::events);
  return events;
}

Extent Memtable::extent(size_t tablet) const {
  const std::lock_guard lock(mutex_);
  return tablets_[tablet].extent;
}

FieldList Memtable::fields() const {
  const std::lock_guard lock(mutex_);
  if (field_ids_.size() > kMaxListedFields) {
    return std::nullopt;
  }
  const auto names = std::views::keys(field_ids_);
  return std::vector<std::string>(names.begin(), names.end());
}

Tombstones Memtable::tombstones(Position visible) const {
  const std::lock_guard lock(mutex_);
  return {tombstones_.begin(),
          std::ranges::upper_bound(tombstones_, visible, {}, &Tombstone::position)};
}

Memtable::Devices Memtable::devices(size_t tablet, const DeviceSet& wanted) const {
  if (!wanted.list()) {
    return sorted_devices(tablets_[tablet]);
  }
  auto found = std::make_shared<std::vector<Named>>();
  const std::lock_guard lock(mutex_);
  for (const std::string& name : *wanted.list()) {
    const auto known = devices_.find(HashedName{name, hash_in(tablet, name)});
    if (known != devices_.end() && (*known)->tablet == tablet) {
      found->push_back({(*known)->id.name, *known});
    }
  }
  return found;
}

// Sorts only the devices that came since the last call, and does it outside the lock.
Memtable::Devices Memtable::sorted_devices(const Tablet& tablet) const {
  std::unique_lock lock(mutex_);
  Devices known = tablet.sorted;
  const std::vector<const Device*> added(tablet.devices.begin() + std::ssize(*known),
                                         tablet.devices.end());
  lock.unlock();
  if (added.empty()) {
    return known;
  }
  std::vector<Named> named(added.size());
  std::ranges::transform(added, named.begin(),
                         [](const Device* device) { return Named{device->id.name, device}; });
  const auto by_name = [](const Named& a, const Named& b) { return a.name < b.name; };
  boost::sort::spinsort(named.begin(), named.end(), by_name);  // quick on ids that came in order
  auto all = std::make_shared<std::vector<Named>>(known->size() + named.size());
  std::ranges::merge(*known, named, all->begin(), by_name);
  lock.lock();
  tablet.sorted = all;
  return all;
}

size_t Memtable::event_count(const Device& device) const {
  const std::lock_guard lock(mutex_);
  return device.events;
}

void Memtable::collect(const Device& device, const Selection& selection, Position visible,
                       std::vector<Event>& events) const {
  std::unique_lock lock(mutex_);
  const Device seen = device;
  lock.unlock();
  events.clear();
  for (const Chunk* chunk = seen.first;; chunk = chunk->next) {
    const char* const end = chunk == seen.last ? seen.end : chunk->end;
    if (chunk != seen.last) {
      prefetch(chunk->next, end - chunk->begin());
    }
    for (const char* at = chunk->begin(); at != end;) {
      const auto* origin = static_cast<const Origin*>(load<const void*>(at));
      const EventRecord record(at + sizeof(void*));
      const Nanos time = record.time();
      if (origin->position <= visible && time >= selection.from && time < selection.to) {
        events.push_back({time, origin, record});
      }
      at = record.end();
    }
    if (chunk == seen.last) {
      return;
    }
  }
}

}  // namespace tablesalt
