#include "store/write/tidier.h"

#include "tests/store/scratch_store.h"

namespace tablesalt::testing {
namespace {

// How often a store flushes in an hour in which a delete is always waiting.
int flushes_in_an_hour(Nanos change_retention, bool disk_is_full = false) {
  ScratchStore store;
  store.options.change_retention = change_retention;
  store.options.sweep_interval = std::chrono::seconds(5);
  DataFolder folder(store.disk, make_folder(store.options.folder));
  folder.create(1);
  Contents contents(folder, folder.read_catalog(), store.options);
  contents.active().apply(1, Mutation::erase({}));
  store.disk->follow([=](const Step&) { return disk_is_full ? ENOSPC : 0; });
  Tidier tidier(store.options, folder, contents);
  int flushes = 0;
  for (const auto end = tidier.next_look() + std::chrono::hours(1); tidier.next_look() < end;) {
    flushes += tidier.look(tidier.next_look()) == Tidier::Chore::flush ? 1 : 0;
  }
  return flushes;
}

TEST(Tidier, TrickleOfDeletesEndsFewSegmentsWhereTheyAreKept) {
  EXPECT_EQ(flushes_in_an_hour(0), 720);
  EXPECT_EQ(flushes_in_an_hour(kDay), 8 + 5);
}

TEST(Tidier, DeleteOnAFullDiskNeverWaits) { EXPECT_EQ(flushes_in_an_hour(kDay, true), 720); }

}  // namespace
}  // namespace tablesalt::testing
