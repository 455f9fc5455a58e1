#pragma once

#include <atomic>
#include <filesystem>
#include <optional>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace tablesalt {

using Path = std::filesystem::path;

// Error(disk_full) or Error(io_error), for an errno.
Error file_error(std::string_view action, const Path& path, int error_number);

// An open file or folder.
class File {
 public:
  File(Path path, int flags);
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  int descriptor() const { return descriptor_; }
  const Path& path() const { return path_; }
  uint64_t size() const;

  // Returns less than `size` bytes only where the file ends. A bad sector is Error(damaged).
  std::string read(uint64_t offset, size_t size) const;

 private:
  Path path_;
  int descriptor_;
};

// Opens a file that the store needs. Throws Error(damaged) if it is missing.
File open_stored(const Path& path);

// Makes a folder, and those above it, unless they exist. Syncs nothing.
Path make_folder(const Path& path);

// What a folder holds; nothing if it is missing. Any other failure is thrown.
std::vector<Path> list_folder(const Path& path);

// Keeps other processes out of a data folder while the result lives. Writes nothing.
File lock_folder(const Path& path);

// Every step by which the store changes the disk. Tests replace it to cut the power, fill the disk
// or fail a sync at each one. Thread-safe; failures are thrown as Errors.
class Disk {
 public:
  virtual ~Disk() = default;

  virtual void write(const File& file, uint64_t offset, std::string_view bytes);
  virtual void truncate(const File& file, uint64_t size);  // keeps the time of its last write
  virtual void rename(const Path& from, const Path& to);
  virtual void remove(const Path& path);
  virtual uint64_t free_bytes(const Path& path);

  // Makes a file's content, or a folder's entries, durable. After one failure every sync fails,
  // because the kernel may have dropped the pages and a retry would report a false success.
  void sync(const File& file, std::source_location caller = std::source_location::current());
  void sync(const Path& path, std::source_location caller = std::source_location::current());

  // Error(read_only) once a sync has failed.
  std::optional<Error> failure() const;

 protected:
  // Returns 0 or an errno.
  virtual int try_sync(const File& file, std::source_location caller);

 private:
  std::atomic<int> sync_error_ = 0;
};

}  // namespace tablesalt
