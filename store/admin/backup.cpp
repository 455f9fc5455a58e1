#include "store/admin/backup.h"

#include <archive.h>
#include <archive_entry.h>

#include "store/data_folder.h"
#include "store/log/log_format.h"

namespace tablesalt {
namespace {

constexpr size_t kPieceBytes = 256 * KiB;

la_ssize_t collect(archive* /*tar*/, void* written, const void* bytes, size_t size) {
  auto& out = *static_cast<std::optional<Bytes>*>(written);
  if (!out) {
    return -1;
  }
  out->append({static_cast<const char*>(bytes), size});
  return static_cast<la_ssize_t>(size);
}

}  // namespace

Backup::Backup(std::shared_ptr<const Catalog> catalog, const Shard& shard)
    : catalog_(std::move(catalog)), tar_(archive_write_new(), archive_write_free) {
  check(archive_write_set_format_pax_restricted(tar_.get()) == ARCHIVE_OK &&
        archive_write_open(tar_.get(), &written_, nullptr, collect, nullptr) == ARCHIVE_OK);
  Catalog copy = *catalog_;
  copy.epoch = random_epoch();
  copy.replica = false;
  add_entry(DataFolder::kLogName, AE_IFDIR, 0);
  add_entry(DataFolder::kRunsName, AE_IFDIR, 0);
  add_file(DataFolder::kCatalogName, copy.encode().view());
  add_file(segment_in(DataFolder::kLogName, copy.flushed + 1).path, empty_segment().view());
  if (shard.count > 1) {
    add_file(kShardName, fmt::format("{}/{}", shard.index, shard.count));
  }
  catalog_->for_each_file([&](const Run& run) { runs_.push_back(&run); });
}

// Otherwise libarchive would pad an unfinished entry to its full size. archive_write_fail prevents
// that too, but leaks its buffer.
Backup::~Backup() { written_.reset(); }

bool Backup::next(Bytes& out) {
  while (!runs_.empty() && written_->size() < kPieceBytes) {
    reading(runs_.front()->path().string(), [&] { copy_from_run(); });
  }
  if (runs_.empty()) {
    check(archive_write_close(tar_.get()) == ARCHIVE_OK);
  }
  out.append(written_->view());
  written_->clear();
  return !runs_.empty();
}

void Backup::copy_from_run() {
  const Run& run = *runs_.front();
  const uint64_t size = run.info().seal.bytes;
  if (!file_) {
    file_ = open_stored(run.path());
    add_entry(Path(DataFolder::kRunsName) / run.path().filename(), AE_IFREG, size);
  }
  const std::string bytes = file_->read(offset_, std::min<uint64_t>(kPieceBytes, size - offset_));
  require(!bytes.empty(), "it is cut short");
  add_data(bytes);
  offset_ += bytes.size();
  if (offset_ == size) {
    runs_.pop_front();
    file_.reset();
    offset_ = 0;
  }
}

void Backup::add_entry(const Path& name, unsigned type, uint64_t size) {
  const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                            archive_entry_free);
  archive_entry_set_pathname(entry.get(), name.c_str());
  archive_entry_set_mode(entry.get(), type | (type == AE_IFDIR ? 0750 : 0640));
  archive_entry_set_size(entry.get(), static_cast<la_int64_t>(size));
  archive_entry_set_mtime(entry.get(), wall_time() / kSecond, 0);
  check(archive_write_header(tar_.get(), entry.get()) == ARCHIVE_OK);
}

void Backup::add_data(std::string_view bytes) {
  check(archive_write_data(tar_.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
}

void Backup::add_file(const Path& name, std::string_view bytes) {
  add_entry(name, AE_IFREG, bytes.size());
  add_data(bytes);
}

void Backup::check(bool succeeded) const {
  if (!succeeded) {
    const char* const cause = archive_error_string(tar_.get());
    throw Error(Code::internal, "cannot write the tar: {}", cause != nullptr ? cause : "no memory");
  }
}

}  // namespace tablesalt
