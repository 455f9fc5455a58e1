#pragma once

#include <memory>
#include <string_view>

#include "store/catalog.h"
#include "store/disk.h"

namespace tablesalt {

// A locked data folder: where its files are, and the order in which changes to them become durable.
class DataFolder {
 public:
  static constexpr std::string_view kCatalogName = "catalog";
  static constexpr std::string_view kLogName = "log";
  static constexpr std::string_view kRunsName = "runs";

  // The folder must exist. This writes nothing.
  DataFolder(std::shared_ptr<Disk> disk, Path path);

  Disk& disk() const { return runs_->disk(); }
  const Path& path() const { return path_; }
  Path log() const { return path_ / kLogName; }
  const std::shared_ptr<RunFolder>& runs() const { return runs_; }

  // Whether it holds no store yet. One that has lost only its catalog is not blank.
  bool blank() const;
  void create(size_t tablets);

  // Makes an empty log that goes on from the catalog.
  void start_log(const Catalog& catalog) const;

  // Throws an Error that names the file if it is missing, damaged or of another format version.
  Catalog read_catalog() const;

  // Makes durable whatever a killed process had left unsynced, then removes unlisted runs.
  void settle(const Catalog& catalog, const std::optional<Path>& last_segment);

  // Makes `next` the catalog, atomically. Its new runs must be synced. The runs that it drops are
  // removed when their last reader is done. For one thread at a time.
  void replace_catalog(const Catalog& current, const Catalog& next);

 private:
  void write_catalog(const Catalog& catalog);

  Path path_;
  File lock_;
  std::shared_ptr<RunFolder> runs_;
};

}  // namespace tablesalt
