#include "store/run/lmdb_file.h"

#include <fcntl.h>
#include <lmdb.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/limits.h"
#include "store/encoding.h"

namespace tablesalt {
namespace {

// A transaction holds its dirty pages in memory, so a large run is written in several.
constexpr size_t kCommitBytes = 4 * MiB;

const size_t kPageBytes = sysconf(_SC_PAGESIZE);

void check(int status, std::string_view action, const Path& path) {
  if (status > 0) {
    throw file_error(action, path, status);
  }
  if (status < 0) {
    throw Error(Code::io_error, "cannot {} {}: {}", action, path.string(), mdb_strerror(status));
  }
}

std::unique_ptr<MDB_env, CloseLmdb> open_env(const Path& path, unsigned flags, size_t map_bytes) {
  MDB_env* created = nullptr;
  check(mdb_env_create(&created), "open", path);
  std::unique_ptr<MDB_env, CloseLmdb> env(created);
  check(mdb_env_set_mapsize(created, map_bytes), "open", path);
  check(mdb_env_open(created, path.c_str(), flags | MDB_NOSUBDIR | MDB_NOLOCK, 0640), "open", path);
  return env;
}

// Hashes every page but the inner ones of large values, which hold nothing of LMDB's. The header of
// a value's first page has P_OVERFLOW in its flags, and the count of its pages (MDB_page in mdb.c).
uint64_t tree_checksum(const File& file, uint64_t file_bytes) {
  constexpr size_t kStride = 4096;  // divides every page size
  constexpr uint16_t kOverflowFlag = 0x04;
  uint64_t checksum = 0;
  const auto hash_page = [&](uint64_t page) {
    std::string bytes = file.read(page * kStride, kStride);
    require(bytes.size() == kStride, "it is cut short");
    checksum = stable_hash(bytes, checksum);
    return bytes;
  };
  for (uint64_t page = 0; page * kStride < file_bytes; ++page) {
    const std::string header = hash_page(page);
    const auto pages = load<uint32_t>(&header[12]);
    if (load<uint64_t>(header.data()) == page && load<uint16_t>(&header[10]) == kOverflowFlag &&
        pages > 1) {
      hash_page(page += pages - 1);  // for the padding after the value
    }
  }
  return checksum;
}

}  // namespace

void CloseLmdb::operator()(MDB_env* env) const { mdb_env_close(env); }

void CloseLmdb::operator()(MDB_txn* txn) const { mdb_txn_abort(txn); }

LmdbWriter::LmdbWriter(Disk& disk, Path path)
    : disk_(disk), path_(std::move(path)), env_(open_env(path_, MDB_NOSYNC, MiB)) {}

void LmdbWriter::append(std::string_view value) {
  if (uncommitted_bytes_ + value.size() > kCommitBytes) {
    commit();
  }
  if (!txn_) {
    const size_t map_bytes = (2 * (total_bytes_ + value.size()) / MiB + 16) * MiB;
    check(mdb_env_set_mapsize(env_.get(), map_bytes), "write", path_);
    MDB_txn* begun = nullptr;
    check(mdb_txn_begin(env_.get(), nullptr, 0, &begun), "write", path_);
    txn_.reset(begun);
  }
  MDB_dbi table = 0;
  check(mdb_dbi_open(txn_.get(), nullptr, MDB_INTEGERKEY, &table), "write", path_);
  MDB_val key{sizeof count_, &count_};
  MDB_val data{value.size(), const_cast<char*>(value.data())};
  check(mdb_put(txn_.get(), table, &key, &data, MDB_APPEND), "write", path_);
  ++count_;
  total_bytes_ += value.size();
  uncommitted_bytes_ += value.size();
}

void LmdbWriter::commit() {
  // LMDB reports a write that fills the disk as EIO, so ask first.
  if (disk_.free_bytes(path_) < uncommitted_bytes_ + MiB) {
    throw file_error("write", path_, ENOSPC);
  }
  if (txn_) {
    check(mdb_txn_commit(txn_.release()), "write", path_);
  }
  uncommitted_bytes_ = 0;
}

FileSeal LmdbWriter::finish() && {
  commit();
  // Opened while LMDB's descriptor still is, so that no write error can go unreported between them.
  const File file(path_, O_RDONLY);
  env_.reset();
  disk_.sync(file);
  return {file.size(), reading(path_.string(), [&] { return tree_checksum(file, file.size()); })};
}

LmdbReader::LmdbReader(const Path& path, FileSeal seal) {
  const File file = open_stored(path);
  if (file.size() != seal.bytes) {
    throw_damaged(fmt::format("it has {} bytes and should have {}", file.size(), seal.bytes));
  }
  require(tree_checksum(file, seal.bytes) == seal.tree_checksum, "its pages fail their checksum");
  env_ = open_env(path, MDB_RDONLY, seal.bytes);

  // The file never changes, so its values stay where they are after the transaction.
  MDB_txn* begun = nullptr;
  check(mdb_txn_begin(env_.get(), nullptr, MDB_RDONLY, &begun), "read", path);
  const std::unique_ptr<MDB_txn, CloseLmdb> txn(begun);
  MDB_dbi table = 0;
  check(mdb_dbi_open(begun, nullptr, MDB_INTEGERKEY, &table), "read", path);
  MDB_stat tree{};
  check(mdb_stat(begun, table, &tree), "read", path);
  for (uint32_t number = 0; number < tree.ms_entries; ++number) {
    MDB_val key{sizeof number, &number};
    MDB_val data{};
    check(mdb_get(begun, table, &key, &data), "read", path);
    values_.emplace_back(static_cast<const char*>(data.mv_data), data.mv_size);
  }
}

std::string_view LmdbReader::read(size_t key, size_t offset, size_t size) const {
  require(key < values_.size() && offset <= values_[key].size(), "a value is missing");
  const std::string_view part = values_[key].substr(offset, size);
  // Touching a page that the disk cannot give, or that was cut off the file, raises SIGBUS. Asking
  // for the pages first turns that into an error (on Linux 5.14 and later).
  const size_t into_page = reinterpret_cast<uintptr_t>(part.data()) % kPageBytes;
  const int status = madvise(const_cast<char*>(part.data()) - into_page, into_page + part.size(),
                             MADV_POPULATE_READ);
  require(status == 0 || (errno != EFAULT && errno != EHWPOISON), "part of it cannot be read");
  return part;
}

}  // namespace tablesalt
