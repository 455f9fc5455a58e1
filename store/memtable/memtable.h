#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "store/batch/source.h"
#include "store/erase/tombstone.h"
#include "store/memtable/arena.h"
#include "store/mutation.h"
#include "store/selection.h"

namespace tablesalt {

// The events written since the last flush, of all tablets. It is append-only: each device's events
// lie in the order they came, and readers sort them and merge repeats. The rows of the labels and
// of the registry are kept as two more tablets, after the last.
//
// One thread applies while any number read. What readers are given lives as long as the memtable.
class Memtable {
 public:
  struct Field {
    std::string_view name;
    size_t id;  // the same for each use of the name in this memtable, and counted from 0
  };

  // What the events of one mutation share.
  struct Origin {
    Position position;
    std::span<const Field> fields;  // by the numbers in their cells
  };

  struct Event {
    Nanos time;
    const Origin* origin;
    EventRecord record;
  };

  struct Device;
  struct Named {
    std::string_view name;
    const Device* device;
  };
  using Devices = std::shared_ptr<const std::vector<Named>>;

  Memtable(size_t tablets, std::shared_ptr<PagePool> pool);

  // A mutation of Kind::labels adds nothing: its LabelEffects do.
  void apply(Position position, const Mutation& mutation);

  size_t tablets() const { return tablets_.size() - 2; }  // of events
  size_t label_tablet() const { return tablets(); }
  size_t registry_tablet() const { return tablets() + 1; }

  // Only for the thread that applies.
  size_t memory_bytes() const;
  std::vector<uint64_t> events_by_tablet() const;
  size_t tombstone_count() const { return tombstones_.size(); }

  Extent extent(size_t tablet) const;

  // At least those that its events have.
  FieldList fields() const;

  // The deletes that it was given, up to a position.
  Tombstones tombstones(Position visible) const;

  // A tablet's devices by name: at least those in `wanted`.
  Devices devices(size_t tablet, const DeviceSet& wanted) const;

  size_t event_count(const Device& device) const;

  // Replaces `events` by the device's that are within the selection's times and not after
  // `visible`, in the order they came.
  void collect(const Device& device, const Selection& selection, Position visible,
               std::vector<Event>& events) const;

 private:
  struct Chunk;
  struct HashedName {
    std::string_view name;
    uint64_t hash;
  };
  struct ByName {
    using is_transparent = void;
    size_t operator()(const HashedName& name) const { return name.hash; }
    size_t operator()(const Device* device) const;
    bool operator()(const HashedName& name, const Device* device) const;
    bool operator()(const Device* a, const Device* b) const { return a == b; }
  };
  struct Tablet {
    uint64_t events = 0;
    Extent extent;
    std::vector<const Device*> devices;                               // in the order they came
    mutable Devices sorted = std::make_shared<std::vector<Named>>();  // the first so many of those
  };
  template <typename T>
  using NameMap = boost::unordered_flat_map<std::string_view, T, std::hash<std::string_view>>;

  void add_tombstone(Position position, const Mutation& mutation);
  void add_events(Position position, const Mutation& mutation, size_t home);
  std::span<const Field> fields_of(std::string_view names);
  uint64_t hash_in(size_t tablet, std::string_view name) const;
  Device& device_named(std::string_view name, size_t home);
  void add_chunk(Device& device, size_t needed_bytes);
  Devices sorted_devices(const Tablet& tablet) const;

  mutable std::mutex mutex_;  // readers hold it only to copy a few pointers
  Arena arena_;
  std::vector<Tablet> tablets_;
  boost::unordered_flat_set<Device*, ByName, ByName> devices_;
  NameMap<size_t> field_ids_;
  NameMap<std::span<const Field>> name_lists_;
  Tombstones tombstones_;
  size_t tombstone_bytes_ = 0;
};

}  // namespace tablesalt
