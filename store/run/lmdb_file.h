#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "store/disk.h"

struct MDB_env;
struct MDB_txn;

// An LMDB file that is written once: a list of values under the keys 0, 1, 2 …
namespace tablesalt {

// What identifies a finished file. LMDB has no checksums, and a flipped bit in one of its own pages
// can hide a key or crash the process, so those pages are checked before LMDB sees them.
struct FileSeal {
  uint64_t bytes = 0;
  uint64_t tree_checksum = 0;
};

struct CloseLmdb {
  void operator()(MDB_env* env) const;
  void operator()(MDB_txn* txn) const;
};

class LmdbWriter {
 public:
  LmdbWriter(Disk& disk, Path path);

  void append(std::string_view value);

  // Syncs the file, but not its folder.
  FileSeal finish() &&;

 private:
  void commit();

  Disk& disk_;
  Path path_;
  std::unique_ptr<MDB_env, CloseLmdb> env_;
  std::unique_ptr<MDB_txn, CloseLmdb> txn_;
  uint32_t count_ = 0;
  size_t total_bytes_ = 0;
  size_t uncommitted_bytes_ = 0;
};

// Thread-safe. The caller checks the values' content; it throws Error(damaged) for all else.
class LmdbReader {
 public:
  LmdbReader(const Path& path, FileSeal seal);

  size_t count() const { return values_.size(); }

  // Part of a value, in the file's map. It lives as long as the reader.
  std::string_view read(size_t key, size_t offset = 0, size_t size = std::string_view::npos) const;

 private:
  std::unique_ptr<MDB_env, CloseLmdb> env_;
  std::vector<std::string_view> values_;
};

}  // namespace tablesalt
