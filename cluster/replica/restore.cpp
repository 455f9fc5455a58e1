#include "cluster/replica/restore.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>

#include "store/admin/replica_folder.h"
#include "store/admin/verify.h"
#include "store/data_folder.h"

namespace tablesalt {
namespace {

constexpr std::string_view kIncomingName = "incoming";

// Reads a tar that comes in pieces.
class TarReader {
 public:
  explicit TarReader(const TarPieces& pieces)
      : pieces_(pieces), tar_(archive_read_new(), archive_read_free) {
    check(archive_read_support_format_tar(tar_.get()));
    check(archive_read_open(tar_.get(), this, nullptr, supply, nullptr));
  }

  std::optional<Path> next_name() {
    archive_entry* entry = nullptr;
    if (check(archive_read_next_header(tar_.get(), &entry)) == ARCHIVE_EOF) {
      return std::nullopt;
    }
    const char* const name = archive_entry_pathname(entry);
    return name != nullptr ? name : "";
  }

  void copy_to(const File& file) {
    check(archive_read_data_into_fd(tar_.get(), file.descriptor()));
  }

 private:
  // An exception may not pass through the library.
  static la_ssize_t supply(archive* tar, void* self, const void** bytes) {
    auto& reader = *static_cast<TarReader*>(self);
    try {
      reader.piece_ = reader.pieces_();
    } catch (const std::exception& error) {
      reader.failure_ = error.what();
      archive_set_error(tar, EIO, "cut off");
      return -1;
    }
    *bytes = reader.piece_.data();
    return std::ssize(reader.piece_);
  }

  int check(int status) const {
    if (status < ARCHIVE_OK) {
      const char* const cause = archive_error_string(tar_.get());
      throw Error(Code::unavailable, "cannot load the backup: {}",
                  failure_.empty() && cause != nullptr ? cause : failure_);
    }
    return status;
  }

  const TarPieces& pieces_;
  std::string piece_;
  std::string failure_;
  std::unique_ptr<archive, int (*)(archive*)> tar_;
};

// Only a catalog and runs are taken, so no name can lead out of the folder.
void unpack(const TarPieces& pieces, const Path& folder, Disk& disk) {
  make_folder(folder / DataFolder::kRunsName);
  TarReader tar(pieces);
  while (const auto name = tar.next_name()) {
    if (*name == DataFolder::kCatalogName ||
        (name->parent_path() == DataFolder::kRunsName && name->extension() == ".run")) {
      const File file(folder / *name, O_WRONLY | O_CREAT | O_TRUNC);
      tar.copy_to(file);
      disk.sync(file);
    }
  }
}

}  // namespace

void restore_replica(const Path& folder, uint64_t epoch, const TarPieces& pieces,
                     const std::function<void()>& at_work) {
  clear_unfinished_restore(folder);
  const File lock = lock_folder(folder);
  const Path incoming = folder / kIncomingName;
  Disk disk;
  const auto next_piece = [&] {
    at_work();
    return pieces();
  };
  unpack(next_piece, incoming, disk);
  make_replica(incoming, epoch);
  const Verdict verdict = verify(incoming, [&](uint64_t, uint64_t) { at_work(); });
  if (!verdict.damage.empty()) {
    throw Error(Code::unavailable, "the backup is damaged: {}", verdict.damage.front());
  }
  // While there is no catalog, `incoming` shows that the runs are only leftovers.
  disk.sync(lock);
  disk.remove(folder / DataFolder::kCatalogName);
  disk.sync(lock);
  remove_all(folder / DataFolder::kRunsName);
  for (const std::string_view name : {DataFolder::kRunsName, DataFolder::kCatalogName}) {
    disk.rename(incoming / name, folder / name);
    disk.sync(lock);
  }
  remove_all(incoming);
}

void clear_unfinished_restore(const Path& folder) {
  if (!exists(folder / kIncomingName)) {
    return;
  }
  const File lock = lock_folder(folder);
  if (!exists(folder / DataFolder::kCatalogName)) {
    remove_all(folder / DataFolder::kRunsName);
    Disk().sync(lock);
  }
  remove_all(folder / kIncomingName);
}

}  // namespace tablesalt
