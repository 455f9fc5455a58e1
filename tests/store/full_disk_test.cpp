#include "tests/store/scratch_store.h"

namespace tablesalt::testing {
namespace {

// A kind of step, on one of the store's threads, that finds the disk full.
struct Place {
  const char* name;
  const char* thread;
  Step::Kind kind;
  const char* path_part = "";
};

void PrintTo(const Place& place, std::ostream* out) { *out << place.name; }

ScriptedDisk::Script full_at(const Place& place) {
  return [place](const Step& step) {
    const bool here = step.kind == place.kind && Step::is_on(place.thread) &&
                      step.path.string().find(place.path_part) != std::string::npos;
    return here ? ENOSPC : 0;
  };
}

using FullDiskAt = ::testing::TestWithParam<Place>;

INSTANTIATE_TEST_SUITE_P(
    Steps, FullDiskAt,
    ::testing::Values(Place{"Reserve", "commit", Step::Kind::free_bytes},
                      Place{"LogWrite", "commit", Step::Kind::write, ".log"},
                      Place{"LogRotation", "commit", Step::Kind::rename},
                      Place{"FlushedRun", "flush", Step::Kind::free_bytes},
                      Place{"FlushCatalogWrite", "flush", Step::Kind::write},
                      Place{"FlushCatalogRename", "flush", Step::Kind::rename},
                      Place{"CompactionPlan", "compact", Step::Kind::free_bytes},
                      Place{"CompactedRun", "compact", Step::Kind::free_bytes, ".run"},
                      Place{"CompactionCatalog", "compact", Step::Kind::write}),
    ::testing::PrintToStringParamName());

// Writes until one is refused. A request is large, so that half a write is half its frame.
std::optional<Error> fill(ScratchStore& store, const Place& place, Dice& dice) {
  store.options.memtable_bytes = 100 * KiB;
  store.write(dice.events(20));
  store.disk->follow(full_at(place));
  std::optional<Error> error;
  for (size_t i = 0; i < 4 * kMaxBacklog && !error; ++i) {
    Events events = dice.events(20);
    events.back().second["blob"] = Value::string(std::string(kMaxTextBytes, 'b'));
    error = store.try_write(events);
  }
  return error;
}

TEST_P(FullDiskAt, WritesAreRefusedWhileReadsGoOnAndResumeByThemselves) {
  ScratchStore store;
  Dice dice(1);
  ASSERT_TRUE(is_error(fill(store, GetParam(), dice), Code::disk_full));
  EXPECT_TRUE(store.has_all_rows());

  store.disk->follow({});
  eventually([&] { return !store.try_write(dice.events(20)); });
  eventually([&] { return !store->snapshot().frozen; });
  await_compaction(*store);
  eventually([&] { return store.has_no_stray_runs(); });
  EXPECT_TRUE(store.has_all_rows());
  store.stop();
  EXPECT_TRUE(store.has_all_rows());
}

TEST_P(FullDiskAt, StoreStopsAndStartsWithEveryAcknowledgedRow) {
  ScratchStore store;
  Dice dice(2);
  ASSERT_TRUE(is_error(fill(store, GetParam(), dice), Code::disk_full));
  store->close();
  store.stop();
  EXPECT_TRUE(store.has_all_rows());
}

TEST(FullDisk, StoreOpensAndSaysWhyItRefusesWrites) {
  ScratchStore store;
  store.write(Dice(1).events(20));
  store.stop();
  store.disk->follow([](const Step& step) {
    return step.kind == Step::Kind::sync || step.kind == Step::Kind::remove ? 0 : ENOSPC;
  });
  EXPECT_TRUE(store.has_all_rows());
  EXPECT_TRUE(is_error(store->refusal(), Code::disk_full));
  EXPECT_TRUE(is_error(error_of([&] { store->flush(); }), Code::disk_full));
  store.disk->follow({});
  EXPECT_FALSE(store->refusal());
}

TEST(FullDisk, FullCompactionIsRefusedAndCanBeAskedForAgain) {
  ScratchStore store;
  Dice dice(1);
  store.write_and_flush(dice.events(50));
  store.write_and_flush(dice.events(50));
  store.disk->follow(full_at({"", "compact", Step::Kind::free_bytes}));
  EXPECT_TRUE(is_error(error_of([&] { store->compact(); }), Code::disk_full));
  store.write(dice.events(50));
  store.disk->follow({});
  store->compact();
  EXPECT_EQ(store->snapshot().catalog->tablets.front().size(), 1U);
  EXPECT_TRUE(store.has_all_rows());
}

}  // namespace
}  // namespace tablesalt::testing
