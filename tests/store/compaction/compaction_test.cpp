#include <algorithm>
#include <numeric>
#include <set>

#include "tests/store/scratch_store.h"

namespace tablesalt::testing {
namespace {

constexpr Nanos kFlushes = 150;
constexpr size_t kTiers = 4;  // that so many flushes can reach

// A small fleet's readings at those times.
Events readings(std::span<const Nanos> times) {
  Events events;
  for (const Nanos time : times) {
    for (int device = 0; device < 4; ++device) {
      events.push_back({{fmt::format("d{}", device), time}, {{"v", Value::decimal(time, 1)}}});
    }
  }
  return events;
}

std::vector<Nanos> times_in_order(Nanos count) {
  std::vector<Nanos> times(count);
  std::iota(times.begin(), times.end(), 0);
  return times;
}

// Flushes eight times at once, and checks the bounds whenever compaction has caught up.
void ingest(ScratchStore& store, std::span<const Nanos> times) {
  store.options.tablets = 1;
  for (; !times.empty(); times = times.subspan(8)) {
    store.write_and_flush(readings(times.first(8)));
    await_compaction(*store);
    const Tablet tablet = store->snapshot().catalog->tablets.front();
    ASSERT_LE(tablet.size(), (kMergeWidth - 1) * kTiers);
    for (const Generation& generation : tablet) {
      ASSERT_LE(overlap_of({&generation, 1}), kMaxOverlap);
    }
  }
}

std::set<uint64_t> run_ids(const Generation& generation) {
  std::set<uint64_t> ids;
  for (const auto& run : generation.runs) {
    ids.insert(run->info().id);
  }
  return ids;
}

Generation oldest(ScratchStore& store) { return store->snapshot().catalog->tablets[0].front(); }

size_t open_files() { return list_folder("/proc/self/fd").size(); }

// Holds one of the store's threads at its next sync, for as long as this lives.
class HoldUp {
 public:
  HoldUp(ScriptedDisk& disk, std::string_view thread) {
    disk.follow([thread, released = release_.get_future().share()](const Step& step) {
      if (step.kind == Step::Kind::sync && Step::is_on(thread)) {
        released.wait();
      }
      return 0;
    });
  }
  ~HoldUp() { release_.set_value(); }

 private:
  std::promise<void> release_;
};

// Makes each write fill a memtable.
void crowd(ScratchStore& store, std::chrono::milliseconds patience) {
  store.options.tablets = 1;
  store.options.memtable_bytes = 1;
  store.options.write_patience = patience;
}

TEST(Compaction, DataInTimeOrderStopsBeingRewritten) {
  const std::vector<Nanos> times = times_in_order(8 * kFlushes);
  ScratchStore store;
  ingest(store, std::span(times).first(8 * 16));
  const std::set<uint64_t> early = run_ids(oldest(store));
  const uint32_t early_tier = oldest(store).tier;
  ingest(store, std::span(times).subspan(8 * 16));
  EXPECT_GT(oldest(store).tier, early_tier);
  EXPECT_TRUE(std::ranges::includes(run_ids(oldest(store)), early));
  EXPECT_EQ(overlap_of(store->snapshot().catalog->tablets.front()), 1U);
  EXPECT_TRUE(store.has_all_rows());
}

using CompactionProperty = Seeded;
INSTANTIATE_TEST_SUITE_P(Seeds, CompactionProperty, ::testing::Range(0, 2));

TEST_P(CompactionProperty, ShuffledDataKeepsFewGenerationsAndLittleOverlap) {
  std::vector<Nanos> times = times_in_order(8 * kFlushes);
  std::ranges::shuffle(times, std::mt19937_64(GetParam()));
  ScratchStore store;
  ingest(store, times);
  EXPECT_TRUE(store.has_all_rows());

  store->compact();
  const Tablet tablet = store->snapshot().catalog->tablets.front();
  EXPECT_EQ(tablet.size(), 1U);
  EXPECT_EQ(overlap_of(tablet), 1U);
  for (const auto& run : tablet.front().runs) {
    EXPECT_LE(run->info().rows, 2 * store.options.window.min_rows);
  }
  EXPECT_TRUE(store.has_all_rows());
  eventually([&] { return store.has_no_stray_runs(); });
}

// Newer merges go first, so they can reach a higher tier than an older one that is still under way.
TEST_P(CompactionProperty, OvertakenGenerationsAreNotStranded) {
  Dice dice(GetParam());
  Tablet tablet(200);
  for (Generation& generation : tablet) {
    generation.tier = static_cast<uint32_t>(dice.below(4));
  }
  for (auto due = pick_merge(tablet); !due.empty(); due = pick_merge(tablet)) {
    const auto first = tablet.begin() + (due.data() - tablet.data());
    first->tier = std::ranges::max(due, {}, &Generation::tier).tier + 1;
    tablet.erase(first + 1, first + std::ssize(due));
  }
  const uint32_t highest = std::ranges::max(tablet, {}, &Generation::tier).tier;
  EXPECT_LE(tablet.size(), (kMergeWidth - 1) * (highest + 1));
}

TEST(Compaction, OpenFilesStayBoundedHoweverManyRunsAScanReads) {
  const size_t before = open_files();
  ScratchStore store;
  store.options.tablets = 1;
  store.options.window = {.min_rows = 4, .max_rows = 4};
  store.write_and_flush(readings(times_in_order(2 * RunFolder::kMaxOpenRuns)));
  store.write(readings(times_in_order(1)));
  store->compact();
  ASSERT_GT(oldest(store).runs.size(), RunFolder::kMaxOpenRuns + 100);
  EXPECT_TRUE(store.has_all_rows());
  EXPECT_LE(open_files(), before + RunFolder::kMaxOpenRuns + 8);
}

TEST(Compaction, SnapshotKeepsReplacedRunsOnDiskUntilItIsDropped) {
  ScratchStore store;
  Dice dice(1);
  store.write_and_flush(dice.events(50));
  std::optional snapshot = store->snapshot();
  const Rows before = store.acknowledged;
  store.write(dice.events(50));
  store->compact();
  EXPECT_TRUE(same_rows(before, scan(*snapshot)));
  EXPECT_FALSE(store.has_no_stray_runs());
  snapshot.reset();
  eventually([&] { return store.has_no_stray_runs(); });
}

TEST(Compaction, TabletThatCannotCompactDoesNotStopTheOthers) {
  ScratchStore store;
  Dice dice(1);
  store.write_and_flush(dice.events(50));
  // A link to itself cannot be opened, which is a failure that may pass and not damage.
  const Path unreadable = oldest(store).runs.front()->path();
  const Path aside = store.temp.path() / "aside";
  rename(unreadable, aside);
  create_symlink(unreadable, unreadable);
  for (size_t flush = 1; flush < kMergeWidth; ++flush) {
    store.write_and_flush(dice.events(50));
  }
  eventually([&] { return store->snapshot().catalog->tablets[1].size() == 1; });
  EXPECT_EQ(store->snapshot().catalog->tablets[0].size(), kMergeWidth);
  rename(aside, unreadable);
  await_compaction(*store);
  EXPECT_TRUE(store.has_all_rows());
}

TEST(Backpressure, WriterWaitsForASlowFlushAndThenSucceeds) {
  ScratchStore store;
  crowd(store, std::chrono::minutes(5));
  Dice dice(1);
  std::optional<HoldUp> hold(std::in_place, *store.disk, "flush");
  store.write(dice.events(5));
  store.write(dice.events(5));
  const Events events = dice.events(5);
  auto answer = start_write(*store, events);
  EXPECT_EQ(answer.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
  EXPECT_TRUE(store.has_all_rows());
  hold.reset();
  EXPECT_FALSE(answer.get());
  add(store.acknowledged, events);
  EXPECT_TRUE(store.has_all_rows());
}

TEST(Backpressure, WritersAreRefusedWhileAFlushIsStuck) {
  ScratchStore store;
  crowd(store, std::chrono::milliseconds(10));
  Dice dice(1);
  std::jthread caller;  // as a backup does, it asks for a flush of its own meanwhile
  {
    const HoldUp hold(*store.disk, "flush");
    store.write(dice.events(5));
    store.write(dice.events(5));
    const size_t memory = store->status().memtable_bytes;
    caller = std::jthread([&opened = *store] { opened.flush(); });
    for (int i = 0; i < 10; ++i) {
      auto answer = start_write(*store, dice.events(5));
      ASSERT_EQ(answer.wait_for(std::chrono::minutes(1)), std::future_status::ready);
      ASSERT_TRUE(is_error(answer.get(), Code::overloaded));
    }
    EXPECT_EQ(store->status().memtable_bytes, memory);
  }
  caller.join();
  store.write(dice.events(5));
  store.stop();
  EXPECT_TRUE(store.has_all_rows());
}

TEST(Backpressure, WritersAreRefusedWhileCompactionIsStuck) {
  ScratchStore store;
  crowd(store, std::chrono::milliseconds(10));
  Dice dice(1);
  {
    const HoldUp hold(*store.disk, "compact");
    for (size_t flush = 0; flush < kMaxBacklog; ++flush) {
      store.write_and_flush(dice.events(5));
    }
    store.try_write(dice.events(5));  // there may be room for this one in the memtable
    EXPECT_TRUE(is_error(store.try_write(dice.events(5)), Code::overloaded));
    EXPECT_EQ(store->status().compaction_backlog, kMaxBacklog);
    EXPECT_TRUE(store.has_all_rows());
  }
  await_compaction(*store);
  store.write(dice.events(5));
  store.stop();
  EXPECT_TRUE(store.has_all_rows());
}

}  // namespace
}  // namespace tablesalt::testing
