#include "store/recovery.h"

#include <spdlog/spdlog.h>

#include "store/labels/label_replay.h"
#include "store/log/log_reader.h"

namespace tablesalt {

Catalog open_catalog(DataFolder& folder, const StoreOptions& options) {
  if (folder.blank()) {
    folder.create(options.tablets.value_or(kDefaultTablets));
  }
  Catalog catalog = folder.read_catalog();
  if (const size_t tablets = catalog.tablets.size(); options.tablets.value_or(tablets) != tablets) {
    throw Error(
        Code::bad_config,
        "{} was made with {} tablets, and that cannot change; leave out the setting tablets",
        folder.path().string(), tablets);
  }
  if (catalog.replica && !options.replica) {
    throw Error(Code::bad_config,
                "{} is a replica in a cluster; set nats and node, or see `tablesalt detach --help`",
                folder.path().string());
  }
  return catalog;
}

Contents& recover(Contents& contents, DataFolder& folder, const StoreOptions& options) {
  const auto catalog = contents.snapshot().catalog;
  if (options.replica) {
    folder.settle(*catalog, std::nullopt);
    return contents;
  }
  size_t events = 0;
  LabelReplay labels(contents);
  const LogEnd end = read_log(folder.log(), catalog->epoch, catalog->flushed,
                              [&](Position position, const Mutation& mutation) {
                                contents.active().apply(position, mutation);
                                labels.add(position, mutation);
                                events += mutation.events();
                              });
  labels.apply();
  folder.settle(*catalog, end.segment);
  contents.publish(end.last);
  if (events > 0) {
    spdlog::info("replayed {} events from the log", events);
  }
  if (end.torn_bytes > 0) {
    spdlog::warn("cut {} bytes of an unfinished write off the end of {}", end.torn_bytes,
                 end.segment.string());
  }
  return contents;
}

}  // namespace tablesalt
