#include "store/admin/backup.h"

#include "store/admin/verify.h"
#include "tests/store/scratch_store.h"

namespace tablesalt::testing {
namespace {

// Rows that do not compress, so that a backup of them has several pieces.
Events noise(Dice& dice) {
  Events events = dice.events(12);
  for (auto& [key, cells] : events) {
    cells["noise"] = Value::string(dice.bytes(kMaxTextBytes / 2));
  }
  return events;
}

TEST(Backup, TakenDuringWritesAndCompactionItUnpacksToTheSameRows) {
  ScratchStore store;
  ScratchStore restored;
  Dice dice(1);
  store.write_and_flush(noise(dice));
  store.write_and_flush(noise(dice));
  restored.acknowledged = store.acknowledged;

  Backup backup(store->snapshot().catalog);
  Bytes tar;
  size_t pieces = 1;
  for (; backup.next(tar); ++pieces) {
    store.write(dice.events(100));
    store->compact();
  }
  EXPECT_GT(pieces, 2U);
  unpack_backup(tar.view(), restored.options.folder);
  EXPECT_TRUE(verify(restored.options.folder).damage.empty());
  EXPECT_TRUE(restored.has_all_rows());
  EXPECT_NE(restored->snapshot().catalog->epoch, store->snapshot().catalog->epoch);

  restored.write(dice.events(10));
  restored.stop();
  EXPECT_TRUE(restored.has_all_rows());
}

TEST(Backup, KeepsADeleteThatIsNotYetApplied) {
  ScratchStore store;
  ScratchStore restored;
  store.write_and_flush(Dice(1).events(2000));
  store.erase({.from = 0, .to = 1});
  store->flush();
  const auto catalog = store->snapshot().catalog;
  ASSERT_EQ(catalog->tombstones.size(), 1U);
  restored.acknowledged = store.acknowledged;

  Bytes tar;
  ASSERT_FALSE(Backup(catalog).next(tar));
  unpack_backup(tar.view(), restored.options.folder);
  EXPECT_TRUE(restored.has_all_rows());
}

TEST(Backup, DeleteInTheCopyWorksAtAPositionThatTheOriginalHasApplied) {
  ScratchStore store;
  ScratchStore restored;
  store.write_and_flush({{{"d", 0}, {}}, {{"d", 2}, {}}});
  restored.acknowledged = store.acknowledged;
  const auto catalog = store->snapshot().catalog;
  store.erase({.from = 1, .to = 2});
  store->flush();
  eventually([&] { return store->snapshot().catalog->tombstones.empty(); });

  Bytes tar;
  ASSERT_FALSE(Backup(catalog).next(tar));
  unpack_backup(tar.view(), restored.options.folder);
  ASSERT_TRUE(restored.has_all_rows());
  restored.erase({});
  EXPECT_TRUE(restored.has_all_rows());
}

TEST(Backup, OfAnEmptyStoreIsADataFolder) {
  ScratchStore store;
  ScratchStore restored;
  Bytes tar;
  ASSERT_FALSE(Backup(store->snapshot().catalog).next(tar));
  unpack_backup(tar.view(), restored.options.folder);
  restored.options.tablets.reset();
  restored.write_and_flush(Dice(1).events(10));
  EXPECT_EQ(restored->snapshot().tablets(), 2U);
  EXPECT_TRUE(restored.has_all_rows());
}

TEST(Backup, AbandonedItLetsGoOfItsRuns) {
  ScratchStore store;
  Dice dice(1);
  store.write_and_flush(noise(dice));
  store.write_and_flush(noise(dice));
  std::optional<Backup> backup(std::in_place, store->snapshot().catalog);
  Bytes tar;
  ASSERT_TRUE(backup->next(tar));
  store->compact();
  EXPECT_FALSE(store.has_no_stray_runs());
  backup.reset();
  eventually([&] { return store.has_no_stray_runs(); });
}

TEST(Backup, RunThatIsCutShortIsAnErrorThatNamesIt) {
  ScratchStore store;
  store.write_and_flush(Dice(1).events(50));
  const Path run = store->snapshot().catalog->tablets[0].front().runs.front()->path();
  resize_file(run, 5000);
  Backup backup(store->snapshot().catalog);
  Bytes tar;
  EXPECT_TRUE(is_error(error_of([&] { backup.next(tar); }), Code::damaged, run.string()));
}

}  // namespace
}  // namespace tablesalt::testing
