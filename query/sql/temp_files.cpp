#include "query/sql/temp_files.h"

#include <snappy.h>
#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "query/sql/database.h"

namespace tablesalt::sql {
namespace {

constexpr size_t kPageBytes = 4 * KiB;  // what SQLite reads and writes at a time, as a rule

class TempFile : public sqlite3_file {
 public:
  TempFile(const sqlite3_io_methods& methods, bool compresses)
      : sqlite3_file{&methods}, compresses_(compresses) {}

  size_t size() const { return size_; }

  void resize(size_t size) {
    pages_.resize((size + kPageBytes - 1) / kPageBytes);
    size_ = size;
  }

  // What was never written reads as zeros.
  void read(std::span<char> to, size_t offset) const {
    for_each_page(to, offset, [&](size_t page, size_t within, std::span<char> part) {
      Plain plain;
      load(page, plain);
      std::ranges::copy(std::span(plain).subspan(within, part.size()), part.begin());
    });
  }

  void write(std::span<const char> from, size_t offset) {
    resize(std::max(size_, offset + from.size()));
    for_each_page(from, offset, [&](size_t page, size_t within, std::span<const char> part) {
      Plain plain;
      if (part.size() < kPageBytes) {
        load(page, plain);
      }
      std::ranges::copy(part, plain.begin() + within);
      store(page, plain);
    });
  }

 private:
  using Plain = std::array<char, kPageBytes>;

  struct Page {
    std::unique_ptr<char, Release> bytes;
    size_t size = 0;
  };

  // Calls visit(page, offset within it, part) for the part of `bytes` in each page.
  static void for_each_page(auto bytes, size_t offset, auto visit) {
    while (!bytes.empty()) {
      const auto part = bytes.first(std::min(bytes.size(), kPageBytes - offset % kPageBytes));
      visit(offset / kPageBytes, offset % kPageBytes, part);
      bytes = bytes.subspan(part.size());
      offset += part.size();
    }
  }

  void load(size_t page, Plain& plain) const {
    if (page >= pages_.size() || !pages_[page].bytes) {
      plain.fill(0);
    } else if (compresses_) {
      snappy::RawUncompress(pages_[page].bytes.get(), pages_[page].size, plain.data());
    } else {
      std::copy_n(pages_[page].bytes.get(), kPageBytes, plain.data());
    }
  }

  void store(size_t page, const Plain& plain) {
    std::string_view kept(plain.data(), plain.size());
    if (compresses_) {
      snappy::Compress(plain.data(), plain.size(), &compressed_);
      kept = compressed_;
    }
    auto* const bytes = static_cast<char*>(sqlite3_malloc64(kept.size()));
    if (bytes == nullptr) {
      throw std::bad_alloc();
    }
    pages_[page] = {std::unique_ptr<char, Release>(bytes), kept.copy(bytes, kept.size())};
  }

  bool compresses_;
  std::vector<Page> pages_;
  size_t size_ = 0;
  std::string compressed_;
};

TempFile& file_of(sqlite3_file* file) { return *static_cast<TempFile*>(file); }

int status_of(auto work) {
  try {
    work();
    return SQLITE_OK;
  } catch (const std::bad_alloc&) {
    return SQLITE_IOERR_NOMEM;
  }
}

int read(sqlite3_file* file, void* to, int bytes, sqlite3_int64 offset) {
  file_of(file).read(std::span(static_cast<char*>(to), bytes), offset);
  return std::cmp_greater(offset + bytes, file_of(file).size()) ? SQLITE_IOERR_SHORT_READ
                                                                : SQLITE_OK;
}

int write(sqlite3_file* file, const void* from, int bytes, sqlite3_int64 offset) {
  return status_of(
      [&] { file_of(file).write(std::span(static_cast<const char*>(from), bytes), offset); });
}

int truncate(sqlite3_file* file, sqlite3_int64 size) {
  return status_of([&] { file_of(file).resize(size); });
}

int get_size(sqlite3_file* file, sqlite3_int64* size) {
  *size = static_cast<sqlite3_int64>(file_of(file).size());
  return SQLITE_OK;
}

int close(sqlite3_file* file) {
  std::destroy_at(&file_of(file));
  return SQLITE_OK;
}

template <int kResult>
constexpr auto kAlways = [](auto...) { return kResult; };

// SQLite shares a temporary file with nobody, so it never asks whether one is locked.
constexpr sqlite3_io_methods kMethods{.iVersion = 1,
                                      .xClose = close,
                                      .xRead = read,
                                      .xWrite = write,
                                      .xTruncate = truncate,
                                      .xSync = kAlways<SQLITE_OK>,
                                      .xFileSize = get_size,
                                      .xLock = kAlways<SQLITE_OK>,
                                      .xUnlock = kAlways<SQLITE_OK>,
                                      .xFileControl = kAlways<SQLITE_NOTFOUND>,
                                      .xSectorSize = kAlways<kPageBytes>,
                                      .xDeviceCharacteristics = kAlways<0>};

// A sort's files are opened as journals. The others hold B-trees, whose pages come and go too often
// to be worth compressing.
int open(sqlite3_vfs*, const char* name, sqlite3_file* file, int flags, int* granted) {
  if (name != nullptr) {
    file->pMethods = nullptr;
    return SQLITE_CANTOPEN;
  }
  new (file) TempFile(kMethods, (flags & SQLITE_OPEN_TEMP_JOURNAL) != 0);
  if (granted != nullptr) {
    *granted = flags;
  }
  return SQLITE_OK;
}

}  // namespace

const char* temp_files_in_memory() {
  static const char* const kName = [] {
    require_ok(sqlite3_initialize());
    static sqlite3_vfs vfs = *sqlite3_vfs_find(nullptr);  // for its clock and random numbers
    vfs.zName = "temp_files_in_memory";
    vfs.szOsFile = sizeof(TempFile);
    vfs.xOpen = open;
    require_ok(sqlite3_vfs_register(&vfs, 0));
    return vfs.zName;
  }();
  return kName;
}

}  // namespace tablesalt::sql
