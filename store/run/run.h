#pragma once

#include <atomic>
#include <list>
#include <memory>
#include <mutex>

#include "store/batch/source.h"
#include "store/erase/tombstone.h"
#include "store/run/lmdb_file.h"
#include "store/run/run_index.h"
#include "store/selection.h"

namespace tablesalt {

// What the catalog knows of a run.
struct RunInfo {
  uint64_t id = 0;
  uint64_t rows = 0;
  uint64_t devices = 0;
  uint64_t weight = 0;  // of its batches
  Extent extent;
  FileSeal seal;
  uint64_t index_checksum = 0;
};

struct OpenRun {
  LmdbReader file;
  RunIndex index;
};

// The folder of runs: it names them, and bounds how many are open. Thread-safe.
class RunFolder {
 public:
  static constexpr size_t kMaxOpenRuns = 256;

  RunFolder(std::shared_ptr<Disk> disk, Path path)
      : disk_(std::move(disk)), path_(std::move(path)) {}

  Disk& disk() const { return *disk_; }
  const Path& path() const { return path_; }
  Path path_of(uint64_t id) const;
  uint64_t new_id();

 private:
  friend class Run;
  using OpenRuns = std::list<std::pair<const class Run*, std::shared_ptr<const OpenRun>>>;

  std::shared_ptr<Disk> disk_;
  Path path_;
  std::mutex mutex_;
  uint64_t last_id_ = 0;
  OpenRuns open_;  // the most recently used first
};

// Sorted rows of one tablet in a file that never changes. The file is opened when it is needed.
// Thread-safe. Damage is thrown as an Error that names the file.
class Run : public std::enable_shared_from_this<Run> {
 public:
  Run(std::shared_ptr<RunFolder> folder, RunInfo info);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  const RunInfo& info() const { return info_; }
  TimeSpan span() const { return info_.extent.span; }
  Path path() const { return folder_->path_of(info_.id); }

  // A run that is not in the catalog removes its file when its last reader is done.
  void set_listed(bool listed) { listed_ = listed; }

  // It moves on when the run is found to have nothing more to hide. That holds for any snapshot, so
  // the change need not be seen at once.
  Applied applied() const { return {applied_deletes_, applied_expiry_}; }
  void set_applied(Applied applied) {
    applied_deletes_ = applied.deletes;
    applied_expiry_ = applied.expiry;
  }

  // Whether a read has found damage.
  bool damaged() const { return damaged_; }

  std::unique_ptr<Source> source(Part part, std::shared_ptr<const Selection> selection) const;

  // Those that its rows have.
  FieldList fields() const;

  // The rows in the blocks that such a source would decode. Nothing, unless the file is open.
  std::optional<uint64_t> rows_to_decode(Part part, const Selection& selection) const;

 private:
  class Reader;
  [[noreturn]] void rethrow() const;
  std::shared_ptr<const OpenRun> if_open() const;
  std::shared_ptr<const OpenRun> open() const;
  std::optional<Batch> read(Part part, const Selection& selection, Key& from) const;

  std::shared_ptr<RunFolder> folder_;
  RunInfo info_;
  std::atomic<Position> applied_deletes_ = 0;
  std::atomic<Nanos> applied_expiry_ = kDawn;
  std::atomic<bool> listed_ = false;
  mutable std::atomic<bool> damaged_ = false;
  mutable std::optional<RunFolder::OpenRuns::iterator> cached_;  // under the folder's mutex
};

}  // namespace tablesalt
