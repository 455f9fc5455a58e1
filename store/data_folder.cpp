#include "store/data_folder.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "store/log/log_segments.h"

namespace tablesalt {
namespace {

std::vector<Path> run_files_in(const Path& folder) {
  std::vector<Path> files = list_folder(folder);
  std::erase_if(files, [](const Path& file) { return file.extension() != ".run"; });
  return files;
}

// The folders above `path`, as far up as this process could have made one. The nearest is first.
std::vector<Path> writable_parents(const Path& path) {
  std::vector<Path> parents;
  for (Path folder = canonical(path);
       folder.has_relative_path() && access(folder.parent_path().c_str(), R_OK | W_OK) == 0;) {
    folder = parents.emplace_back(folder.parent_path());
  }
  return parents;
}

// Marks the runs that only `other` has as unlisted, and never one that `catalog` has.
void list_only(const Catalog& catalog, const Catalog& other) {
  other.for_each_file([](Run& run) { run.set_listed(false); });
  catalog.for_each_file([](Run& run) { run.set_listed(true); });
}

}  // namespace

DataFolder::DataFolder(std::shared_ptr<Disk> disk, Path path)
    : path_(std::move(path)),
      lock_(lock_folder(path_)),
      runs_(std::make_shared<RunFolder>(std::move(disk), path_ / kRunsName)) {}

bool DataFolder::blank() const {
  const auto unused = [](const Segment& segment) {
    return segment.first == 1 && file_size(segment.path) <= empty_segment().size();
  };
  return !exists(path_ / kCatalogName) && run_files_in(runs_->path()).empty() &&
         std::ranges::all_of(list_segments(log()), unused);
}

// The catalog comes last, so that a crash on the way leaves the folder blank.
void DataFolder::create(size_t tablets) {
  const Catalog catalog = Catalog::fresh(tablets);
  make_folder(log());
  make_folder(runs_->path());
  disk().sync(lock_);
  for (const Path& parent : writable_parents(path_)) {
    disk().sync(parent);
  }
  start_log(catalog);
  write_catalog(catalog);
}

void DataFolder::start_log(const Catalog& catalog) const {
  LogSegments(disk(), log(), catalog.epoch, catalog.flushed, 0).start(catalog.flushed + 1);
}

Catalog DataFolder::read_catalog() const {
  const Path path = path_ / kCatalogName;
  Catalog catalog = reading(path.string(), [&] {
    const File file = open_stored(path);
    return Catalog::decode(file.read(0, file.size()), runs_);
  });
  reading(runs_->path().string(), [&] { open_stored(runs_->path()); });
  return catalog;
}

void DataFolder::settle(const Catalog& catalog, const std::optional<Path>& last_segment) {
  disk().sync(lock_);
  if (last_segment) {
    disk().sync(*last_segment);
  }
  std::set<Path> listed;
  catalog.for_each_file([&](const Run& run) { listed.insert(run.path()); });
  for (const Path& file : run_files_in(runs_->path())) {
    if (!listed.contains(file)) {
      disk().remove(file);
    }
  }
}

void DataFolder::replace_catalog(const Catalog& current, const Catalog& next) {
  // After a failed sync either catalog may be the one that a restart finds, so both keep their
  // runs.
  next.for_each_file([](Run& run) { run.set_listed(true); });
  try {
    disk().sync(runs_->path());
    write_catalog(next);
  } catch (...) {
    if (!disk().failure()) {
      list_only(current, next);
    }
    throw;
  }
  list_only(next, current);
}

void DataFolder::write_catalog(const Catalog& catalog) {
  const File file(path_ / "catalog.tmp", O_WRONLY | O_CREAT | O_TRUNC);
  disk().write(file, 0, catalog.encode().view());
  disk().sync(file);
  disk().rename(file.path(), path_ / kCatalogName);
  disk().sync(lock_);
}

}  // namespace tablesalt
