#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "store/catalog.h"
#include "store/shard.h"

struct archive;

namespace tablesalt {

// A catalog and its runs as a tar file, made a piece at a time. Unpacked into an empty folder, it
// is a data folder with a new epoch. The runs stay on disk while this lives.
class Backup {
 public:
  // The backup of one of several shards has a file that says which, such as 0/2.
  static constexpr std::string_view kShardName = "shard";

  explicit Backup(std::shared_ptr<const Catalog> catalog, const Shard& shard = {});
  Backup(const Backup&) = delete;
  Backup& operator=(const Backup&) = delete;
  ~Backup();

  // Appends the next piece, and returns whether more follow.
  bool next(Bytes& out);

 private:
  void add_entry(const Path& name, unsigned type, uint64_t size);
  void add_data(std::string_view bytes);
  void add_file(const Path& name, std::string_view bytes);
  void copy_from_run();
  void check(bool succeeded) const;

  std::shared_ptr<const Catalog> catalog_;
  std::optional<Bytes> written_{std::in_place};  // nothing once no more is wanted
  std::unique_ptr<archive, int (*)(archive*)> tar_;
  std::deque<const Run*> runs_;  // still to copy
  std::optional<File> file_;     // of the first of those
  uint64_t offset_ = 0;
};

}  // namespace tablesalt
