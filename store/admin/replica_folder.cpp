#include "store/admin/replica_folder.h"

#include "store/store.h"

namespace tablesalt {
namespace {

void require_held(const Snapshot& snapshot, const Shard& shard, const Path& folder) {
  for (const Part part : {Part::summary, Part::labels}) {
    Merge rows;
    snapshot.scan(rows, {}, {.part = part});
    while (const auto batch = rows.next()) {
      for (size_t i = 0; i < batch->device_count(); ++i) {
        if (!shard.holds(batch->device(i))) {
          throw Error(Code::bad_config,
                      "{} has the device {}, which is not of shard {}/{}; make this shard's folder "
                      "with `tablesalt reshard`",
                      folder.string(), excerpt(batch->device(i)), shard.index, shard.count);
        }
      }
    }
  }
}

}  // namespace

Standing standing_of(const StoreOptions& options, const Shard& shard) {
  if (const DataFolder folder(options.disk, make_folder(options.folder)); !folder.blank()) {
    if (const Catalog catalog = folder.read_catalog(); catalog.replica) {
      return {true, catalog.epoch, catalog.flushed};
    }
  }
  Store store(options);
  if (shard.count > 1) {
    require_held(store.snapshot(), shard, options.folder);
  }
  store.flush();
  return {false, store.snapshot().catalog->epoch, store.snapshot().position};
}

void make_replica(const Path& folder, uint64_t epoch) {
  DataFolder data(std::make_shared<Disk>(), folder);
  const Catalog current = data.read_catalog();
  Catalog next = current;
  next.replica = true;
  next.epoch = epoch;
  data.replace_catalog(current, next);
  remove_all(data.log());
}

void make_standalone(const Path& folder) {
  DataFolder data(std::make_shared<Disk>(), folder);
  const Catalog current = data.read_catalog();
  if (!current.replica) {
    throw Error(Code::bad_config, "{} is not a replica", folder.string());
  }
  Catalog next = current;
  next.replica = false;
  next.epoch = random_epoch();
  remove_all(data.log());
  make_folder(data.log());
  data.start_log(next);
  data.replace_catalog(current, next);
}

}  // namespace tablesalt
