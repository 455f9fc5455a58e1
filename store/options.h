#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

#include "base/limits.h"
#include "base/time.h"
#include "store/disk.h"
#include "store/erase/retention.h"
#include "store/mutation.h"

namespace tablesalt {

constexpr size_t kDefaultTablets = 8;
constexpr size_t kMaxTablets = 256;
constexpr std::chrono::milliseconds kPauseAfterFailure(500);  // of a flush or a compaction

// How much history a compacted run holds. Longer runs pack better; shorter ones let a scan of a
// short time skip more. A thousand rows a device is where packing stops improving.
struct WindowSize {
  uint64_t rows_per_device = 1024;
  uint64_t min_rows = 128 * KiB;
  uint64_t max_rows = 16 * MiB;
  uint64_t max_bytes = 256 * MiB;
};

struct StoreOptions {
  Path folder = "data";
  std::optional<size_t> tablets;     // for a new folder; an existing one must agree
  size_t memtable_bytes = 48 * MiB;  // there are two while one is being flushed
  std::chrono::milliseconds write_patience = std::chrono::seconds(10);
  Nanos change_retention = 0;  // how long flushed log segments are kept
  bool replica = false;        // the folder must agree; see store/admin/replica_folder.h
  WindowSize window;
  Retention retention;
  std::function<Nanos()> clock = wall_time;  // by which readings expire
  // How often to look for disk that deletes and expiry can give back.
  std::chrono::milliseconds sweep_interval = std::chrono::seconds(5);
  std::shared_ptr<Disk> disk = std::make_shared<Disk>();
  std::function<void(std::chrono::nanoseconds)> on_sync;  // told how long each commit took
  std::function<void(const Mutation&)> on_registry;  // told of each new one, before it is visible
  std::function<void()> after_group;  // called once all the writers of a group have been told
};

}  // namespace tablesalt
