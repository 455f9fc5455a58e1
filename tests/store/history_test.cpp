#include <atomic>
#include <thread>

#include "tests/store/scratch_store.h"

namespace tablesalt::testing {
namespace {

namespace fs = std::filesystem;

// The same for a position each time, and of sizes on both sides of a large frame.
Events request_at(Position position) {
  Dice dice(position);
  return dice.events(dice.one_in(10) ? 600 : 1 + dice.below(20));
}

void write_next(Store& store, size_t count = 1) {
  std::vector<std::future<std::optional<Error>>> outcomes;
  for (Position next = store.snapshot().position + 1; outcomes.size() < count; ++next) {
    outcomes.push_back(start_write(store, request_at(next)));
  }
  for (auto& outcome : outcomes) {
    EXPECT_FALSE(outcome.get());
  }
}

void write_segments(Store& store, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    write_next(store);
    store.flush();
  }
}

// Returns the position after those that it read.
Position expect_requests(History& history, Position first, Position last, size_t bytes = 1) {
  const Commits commits = history.read(first, last, bytes);
  EXPECT_FALSE(commits.empty());
  for (const auto& commit : commits) {
    EXPECT_EQ(commit->position, first);
    EXPECT_LE(commit->position, last);
    EXPECT_TRUE(commit->mutation.bytes() == mutation_of(request_at(first++)).bytes());
  }
  return first;
}

using HistoryProperty = Seeded;
INSTANTIATE_TEST_SUITE_P(Seeds, HistoryProperty, ::testing::Range(0, 3));

TEST_P(HistoryProperty, RetainedHistoryIsEveryRequestThroughFlushesKillsAndStops) {
  Dice dice(GetParam());
  ScratchStore store;
  store.options.change_retention = kDay;
  for (int step = 0; step < 40; ++step) {
    write_next(*store, 1 + dice.below(8));
    if (dice.one_in(6)) {
      store->flush();
    } else if (dice.one_in(6)) {
      store.stop();
    } else if (dice.one_in(6)) {
      store->close();
      store.stop();
    }
    ASSERT_EQ(store->history().oldest(), 1);
    const Position last = 1 + dice.below(store->snapshot().position);
    for (Position next = last - dice.below(std::min<Position>(last, 30)); next <= last;) {
      next = expect_requests(store->history(), next, last, size_t{1} << dice.below(20));
      ASSERT_FALSE(HasFailure());
    }
  }
}

TEST(History, ByDefaultItEndsWithTheLog) {
  ScratchStore store;
  write_segments(*store, 3);
  EXPECT_EQ(store->history().oldest(), 3);
  EXPECT_TRUE(is_error(error_of([&] { store->history().read(2, 3, 1); }), Code::cursor_gone));
  expect_requests(store->history(), 3, 3);
  store->close();
  store.stop();
  EXPECT_EQ(store->history().oldest(), 4);
  EXPECT_EQ(list_folder(store.options.folder / "log").size(), 1);
}

TEST(History, FollowerKeepsSomeSegmentsButNotAll) {
  ScratchStore store;
  EXPECT_TRUE(store->history().read(1, 0, 1).empty());
  write_segments(*store, 5);
  expect_requests(store->history(), 1, 5);
  write_segments(*store, 5);
  EXPECT_GT(store->history().oldest(), 1);
}

TEST(History, SegmentsGoOldestFirstOnceTheRetentionHasPassed) {
  ScratchStore store;
  store.options.change_retention = kHour;
  write_segments(*store, 4);
  for (const Position first : {1, 3}) {
    last_write_time(segment_in(store.options.folder / "log", first).path,
                    fs::file_time_type::clock::now() - std::chrono::minutes(61));
  }
  write_segments(*store, 1);
  EXPECT_EQ(store->history().oldest(), 2);
  expect_requests(store->history(), 3, 3);
}

TEST(History, KeptSegmentTakesWhatItHoldsAndAgesFromItsLastWrite) {
  ScratchStore store;
  store.options.change_retention = kDay;
  const Path log = store.options.folder / "log";
  store.erase({});
  write_file(log / "next.tmp", std::string(1 * MiB, 'x'));  // as a large segment leaves it
  const auto written = fs::file_time_type::clock::now() - std::chrono::hours(1);
  last_write_time(segment_in(log, 1).path, written);
  store->flush();
  store.erase({});
  store->flush();
  EXPECT_LT(file_size(segment_in(log, 1).path), 256);
  EXPECT_LT(file_size(segment_in(log, 2).path), 256);
  EXPECT_LE(last_write_time(segment_in(log, 1).path), written);
}

TEST(History, ReadTouchesNothingFarBeforeItsPositionAndNamesDamage) {
  ScratchStore store;
  for (int i = 0; i < 60; ++i) {
    write_next(*store);
  }
  const Path file = segment_in(store.options.folder / "log", 1).path;
  std::string bytes = read_file(file);
  bytes[kSegmentHeaderBytes] ^= 1;
  write_file(file, bytes);
  expect_requests(store->history(), 60, 60);
  EXPECT_TRUE(is_error(error_of([&] { store->history().read(1, 60, 1); }), Code::damaged,
                       file.filename().string()));
}

TEST(History, ReaderOfASegmentThatIsReusedGetsTheRightBytesOrNone) {
  ScratchStore scratch;
  Store& store = *scratch;
  write_segments(store, 1);
  std::atomic<size_t> reads = 0;
  const std::jthread reader([&](const std::stop_token& stop) {
    for (History& history = store.history(); !stop.stop_requested(); ++reads) {
      const Position first = history.oldest();
      const auto error = error_of([&] { expect_requests(history, first, first); });
      EXPECT_TRUE(!error || error->code() == Code::cursor_gone) << error->message();
    }
  });
  while (reads < 200 || store.history().oldest() < 60) {
    write_segments(store, 1);
  }
}

}  // namespace
}  // namespace tablesalt::testing
