#include "store/admin/reshard.h"

#include <mutex>

#include "tests/store/page_cache.h"
#include "tests/store/scratch_store.h"

namespace tablesalt::testing {
namespace {

// It only tracks what is durable.
struct CachedDisk final : Disk {
  explicit CachedDisk(const Path& root) : cache(root) {}

  void rename(const Path& from, const Path& to) override {
    const std::lock_guard lock(mutex);
    Disk::rename(from, to);
  }
  void remove(const Path& path) override {
    const std::lock_guard lock(mutex);
    Disk::remove(path);
  }
  int try_sync(const File& file, std::source_location /*caller*/) override {
    const std::lock_guard lock(mutex);
    cache.look();
    cache.sync(file);
    return 0;
  }

  std::mutex mutex;
  PageCache cache;
};

TEST(PowerLoss, CutAfterAReshardLeavesItsResult) {
  Dice dice(5);
  ScratchStore source;
  source.write(dice.events(50));
  source.stop();
  const TempDir root;
  const auto disk = std::make_shared<CachedDisk>(root.path());
  reshard(std::array{source.options.folder}, root.path() / "shards", 1, disk);

  const TempDir left;
  write_image(disk->cache.image(Spared::nothing, dice), left.path());
  Store store({.folder = left.path() / "shards/0"});
  EXPECT_TRUE(same_rows(source.acknowledged, scan(store.snapshot())));
}

}  // namespace
}  // namespace tablesalt::testing
