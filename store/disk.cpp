#include "store/disk.h"

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <array>
#include <system_error>

#include "store/encoding.h"

namespace tablesalt {
namespace {

std::string describe(int error_number) { return std::generic_category().message(error_number); }

template <typename T>
T checked(T result, std::string_view action, const Path& path) {
  if (result < 0) {
    throw file_error(action, path, errno);
  }
  return result;
}

}  // namespace

Error file_error(std::string_view action, const Path& path, int error_number) {
  const bool full = error_number == ENOSPC || error_number == EDQUOT;
  return {full ? Code::disk_full : Code::io_error, "cannot {} {}: {}", action, path.string(),
          describe(error_number)};
}

File::File(Path path, int flags)
    : path_(std::move(path)),
      descriptor_(checked(open(path_.c_str(), flags | O_CLOEXEC, 0640), "open", path_)) {}

File::File(File&& other) noexcept
    : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(path_, other.path_);
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) {
    close(descriptor_);
  }
}

uint64_t File::size() const {
  struct stat status{};
  checked(fstat(descriptor_, &status), "examine", path_);
  return status.st_size;
}

std::string File::read(uint64_t offset, size_t size) const {
  std::string bytes(size, '\0');
  size_t done = 0;
  for (ssize_t got = 1; got > 0 && done < size; done += got) {
    got = pread(descriptor_, &bytes[done], size - done, static_cast<off_t>(offset + done));
    require(got >= 0 || errno != EIO, "part of it cannot be read");
    checked(got, "read", path_);
  }
  bytes.resize(done);
  return bytes;
}

File open_stored(const Path& path) {
  if (access(path.c_str(), F_OK) != 0 && errno == ENOENT) {
    throw Error(Code::damaged, "is missing");
  }
  return {path, O_RDONLY};
}

Path make_folder(const Path& path) {
  if (std::error_code error; !create_directories(path, error) && error) {
    throw file_error("make the folder", path, error.value());
  }
  return path;
}

std::vector<Path> list_folder(const Path& path) {
  std::vector<Path> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(path, error); !error && entry != end(entry);
       entry.increment(error)) {
    entries.push_back(entry->path());
  }
  if (error && error != std::errc::no_such_file_or_directory) {
    throw file_error("list", path, error.value());
  }
  return entries;
}

File lock_folder(const Path& path) {
  File folder(path, O_RDONLY | O_DIRECTORY);
  if (flock(folder.descriptor(), LOCK_EX | LOCK_NB) != 0) {
    throw errno == EWOULDBLOCK
        ? Error(Code::io_error, "{} is in use by another tablesalt; stop that one first",
                path.string())
        : file_error("lock", path, errno);
  }
  return folder;
}

void Disk::write(const File& file, uint64_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const size_t written =
        checked(pwrite(file.descriptor(), bytes.data(), bytes.size(), static_cast<off_t>(offset)),
                "write", file.path());
    bytes.remove_prefix(written);
    offset += written;
  }
}

void Disk::truncate(const File& file, uint64_t size) {
  struct stat before{};
  if (fstat(file.descriptor(), &before) != 0 ||
      ftruncate(file.descriptor(), static_cast<off_t>(size)) != 0 ||
      futimens(file.descriptor(), std::array{before.st_atim, before.st_mtim}.data()) != 0) {
    throw file_error("truncate", file.path(), errno);
  }
}

void Disk::rename(const Path& from, const Path& to) {
  checked(::rename(from.c_str(), to.c_str()), "rename", from);
}

void Disk::remove(const Path& path) {
  if (unlink(path.c_str()) != 0 && errno != ENOENT) {
    throw file_error("remove", path, errno);
  }
}

uint64_t Disk::free_bytes(const Path& path) {
  struct statvfs status{};
  checked(statvfs(path.c_str(), &status), "examine", path);
  return uint64_t{status.f_bavail} * status.f_frsize;
}

void Disk::sync(const File& file, std::source_location caller) {
  if (sync_error_ == 0) {
    if (const int error = try_sync(file, caller); error != 0) {
      sync_error_ = error;
      spdlog::critical("cannot sync {}: {}; the store is now read-only", file.path().string(),
                       describe(error));
    }
  }
  if (const auto error = failure()) {
    throw Error(*error);
  }
}

void Disk::sync(const Path& path, std::source_location caller) {
  sync(File(path, O_RDONLY), caller);
}

std::optional<Error> Disk::failure() const {
  if (sync_error_ == 0) {
    return std::nullopt;
  }
  return Error(Code::read_only,
               "the store is read-only because a sync failed ({}); check the disk, then restart",
               describe(sync_error_));
}

int Disk::try_sync(const File& file, std::source_location /*caller*/) {
  return fdatasync(file.descriptor()) == 0 ? 0 : errno;
}

}  // namespace tablesalt
