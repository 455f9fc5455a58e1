#include <latch>

#include "store/admin/reshard.h"
#include "store/run/block.h"
#include "store/snapshot/run_scan.h"
#include "tests/store/scratch_store.h"

namespace tablesalt::testing {
namespace {

Events series(const std::string& device, Nanos from, Nanos to, const std::string& field = "n") {
  Events events;
  for (Nanos time = from; time < to; ++time) {
    events.push_back({{device, time}, {{field, Value::decimal(time, 0)}}});
  }
  return events;
}

Selection of_device(std::string device, Nanos from = kDawn, Nanos to = kDusk) {
  Selection selection{.from = from, .to = to};
  selection.devices.narrow_to({std::move(device)});
  return selection;
}

// A store of one tablet, whose time the test sets.
class Erase : public ::testing::Test {
 protected:
  Erase() {
    store_.options.tablets = 1;
    store_.options.clock = [this] { return now_.load(); };
  }

  void sweep_often() { store_.options.sweep_interval = std::chrono::milliseconds(5); }
  std::shared_ptr<const Catalog> catalog() { return store_->snapshot().catalog; }

  // What the runs hold, hidden or not.
  Rows rows_on_disk() { return drain(merge_of(catalog()->tablets.front(), Part::rows, {})); }

  void await_disk_of_acknowledged_rows() {
    eventually([&] { return rows_on_disk() == store_.acknowledged; });
    eventually([&] { return catalog()->tombstones.empty() && store_.has_no_stray_runs(); });
  }

  // Holds up a thread when it next syncs a run, for as long as `meanwhile` takes.
  void during(std::string_view thread, const std::function<void()>& cause,
              const std::function<void()>& meanwhile) {
    const auto reached = std::make_shared<std::atomic<bool>>();
    const auto released = std::make_shared<std::latch>(1);
    store_.disk->follow([=](const Step& step) {
      if (Step::is_on(thread) && step.kind == Step::Kind::sync && step.path.extension() == ".run") {
        *reached = true;
        released->wait();
      }
      return 0;
    });
    const std::jthread causing(cause);
    eventually([&] { return reached->load(); });
    meanwhile();
    released->count_down();
  }

  std::atomic<Nanos> now_ = 0;
  ScratchStore store_;
};

TEST_F(Erase, DeleteDuringAFlushIsNotLost) {
  store_.write(series("d", 0, 100));
  during(
      "flush", [&] { store_->flush(); },
      [&] {
        store_.erase(of_device("d", 50));
        EXPECT_TRUE(store_.has_all_rows());
      });
  EXPECT_TRUE(store_.has_all_rows());
  store_->flush();
  await_disk_of_acknowledged_rows();
}

TEST_F(Erase, DeleteDuringACompactionIsNotLost) {
  store_.write_and_flush(series("d", 0, 100));
  store_.write_and_flush(series("d", 50, 150));
  during(
      "compact", [&] { store_->compact(); },
      [&] {
        store_.erase(of_device("d", 20, 120));
        store_.write_and_flush(series("d", 60, 70, "later"));
      });
  EXPECT_TRUE(store_.has_all_rows());
  store_.stop();
  EXPECT_TRUE(store_.has_all_rows());
  await_disk_of_acknowledged_rows();
}

TEST_F(Erase, QuietStoreGivesTheDiskBackUnaskedAndItsLogToo) {
  sweep_often();
  store_.write_and_flush(series("a", 0, 500));
  store_.write(series("b", 0, 60'000));
  store_.erase({.from = 100});
  await_disk_of_acknowledged_rows();
  eventually([&] { return list_segments(store_.options.folder / "log").size() == 1; });
}

TEST_F(Erase, FullDiskTakesADeleteAndGetsItsRunsBack) {
  sweep_often();
  store_.write_and_flush(series("d", 0, 100));
  store_.disk->follow(
      [](const Step& step) { return step.kind == Step::Kind::free_bytes ? ENOSPC : 0; });
  ASSERT_TRUE(is_error(store_.try_write(series("d", 0, 1)), Code::disk_full));
  store_.erase({});
  await_disk_of_acknowledged_rows();
}

TEST_F(Erase, ManySmallDeletesAreAppliedAndTheirTombstonesDropped) {
  store_.write_and_flush(series("d", 0, 20'000));
  for (Nanos time = 0; time < 200; ++time) {
    store_.erase(of_device("d", 10 * time, 10 * time + 1));
  }
  store_->flush();
  await_disk_of_acknowledged_rows();
}

TEST_F(Erase, DeleteThatMatchesNothingIsDroppedWithNoRewrite) {
  store_.write_and_flush(series("d", 0, 100));
  const auto run = catalog()->tablets.front().front().runs.front();
  store_.erase(of_device("absent"));
  store_->flush();
  await_disk_of_acknowledged_rows();
  EXPECT_EQ(catalog()->tablets.front().front().runs.front(), run);
}

TEST_F(Erase, LatestReadsHistoryOnlyWhereALastReadingIsDeleted) {
  store_.write_and_flush(series("d", 0, 5 * kBatchRows));
  const auto rows_for_latest = [&] {
    const uint64_t before = rows_decoded();
    const Rows summary = scan(store_->snapshot(), {}, {.part = Part::summary});
    EXPECT_TRUE(same_rows(last_readings(store_.acknowledged), last_readings(summary)));
    return rows_decoded() - before;
  };
  store_.erase(of_device("d", 10, 20));
  EXPECT_LT(rows_for_latest(), 20U);
  store_.erase(of_device("d", 5 * kBatchRows - 1));
  EXPECT_GT(rows_for_latest(), kBatchRows);
}

TEST_F(Erase, ExpiryIsFreedUnaskedButNotFromASnapshot) {
  sweep_often();
  store_.options.retention = {.families = {family_of("n", 1000)}};
  store_.write(series("d", 0, 100));
  store_.write_and_flush(series("d", 50, 150, "kept"));
  const Snapshot before = store_->snapshot();
  const Rows all = store_.acknowledged;
  now_ = 1080;
  expire(store_.acknowledged, store_.options.retention, now_);
  EXPECT_TRUE(store_.has_all_rows());
  eventually([&] { return rows_on_disk() == store_.acknowledged; });
  EXPECT_TRUE(same_rows(all, scan(before)));
}

TEST_F(Erase, DetachedSnapshotJudgesARowByAllItsFields) {
  store_.options.retention = {.families = {family_of("n", 10)}};
  now_ = 1000;
  store_.write(series("gone", 0, 1));
  store_.write(series("stays", 0, 1));
  store_.write(series("stays", 0, 1, "kept"));
  for (const char* field : {"n", "kept"}) {
    for (const Part part : {Part::rows, Part::summary}) {
      const Snapshot detached =
          store_->snapshot().detached({.fields = family_of(field, {}).fields}, part);
      EXPECT_TRUE(same_rows({{{"stays", 0}, {}}},
                            scan(detached, {.fields = FieldSet::none()}, {.part = part})));
    }
  }
}

TEST_F(Erase, EventWithNoReadingOutlastsTheReadingsAtItsKeyWheneverTheyMerge) {
  const auto write_both = [&](const std::string& device, bool apart) {
    store_.write({{{device, 0}, {}}});
    if (apart) {
      store_->flush();
    }
    store_.write(series(device, 0, 1));
  };
  write_both("compacted", true);
  store_->compact();
  write_both("flushed", false);
  write_both("split", true);
  write_both("unflushed", false);
  store_.write(series("with a reading only", 0, 1));
  store_.erase({.fields = family_of("*", {}).fields});
  const Rows left = {
      {{"compacted", 0}, {}}, {{"flushed", 0}, {}}, {{"split", 0}, {}}, {{"unflushed", 0}, {}}};
  EXPECT_TRUE(same_rows(left, scan(store_->snapshot())));
  store_->compact();
  EXPECT_TRUE(same_rows(left, scan(store_->snapshot())));
}

TEST_F(Erase, EventWithNoReadingOutlastsThemAfterAReshardToo) {
  store_.write({{{"d", 0}, {}}});
  store_.write(series("d", 0, 2));
  store_.stop();
  const Path shards = store_.temp.path() / "shards";
  reshard(std::array{store_.options.folder}, shards, 1);
  store_.options.folder = shards / "0";
  store_.options.tablets.reset();
  store_.erase({.fields = family_of("n", {}).fields});
  EXPECT_TRUE(same_rows({{{"d", 0}, {}}}, scan(store_->snapshot())));
}

TEST_F(Erase, EventWithNoReadingExpiresByTheDefaultAgeThoughItsKeyLivesOn) {
  sweep_often();
  store_.options.retention = {.max_age = 10, .families = {family_of("*", 1000)}};
  store_.write({{{"d", 0}, {}}});
  store_.write_and_flush(series("d", 0, 1));
  now_ = 100;
  expire(store_.acknowledged, store_.options.retention, now_);
  await_disk_of_acknowledged_rows();
  store_.erase({.fields = family_of("n", {}).fields});
  EXPECT_TRUE(same_rows({}, scan(store_->snapshot())));
}

TEST_F(Erase, NewRulesReachRunsThatOldRulesHaveSwept) {
  store_.options.retention = {.families = {family_of("other", 10)}};
  now_ = 1000;
  store_.write(series("d", 0, 100));
  store_->compact();
  store_.stop();
  store_.options.retention = {.families = {family_of("n", 10)}};
  store_.acknowledged.clear();
  EXPECT_TRUE(store_.has_all_rows());
  await_disk_of_acknowledged_rows();
}

TEST_F(Erase, MaxVersionsCountsAcrossWindowsAndLeavesOtherFields) {
  store_.options.retention = {.families = {family_of("n", std::nullopt, 300)}};
  store_.write(series("a", 0, 1000));
  store_.write(series("a", 0, 10, "kept"));
  store_.write(series("b", 0, 300));
  store_->compact();
  Selection surplus = of_device("a", 0, 700);
  surplus.fields = store_.options.retention.families.front().fields;
  erase(store_.acknowledged, surplus);
  EXPECT_TRUE(store_.has_all_rows());
}

TEST_F(Erase, MaxVersionsDoesNotCountWhatAnUnflushedDeleteHides) {
  store_.options.retention = {.families = {family_of("n", std::nullopt, 2)}};
  for (size_t flush = 1; flush < kMergeWidth; ++flush) {
    store_.write_and_flush(series("d", 0, 5));
  }
  store_.write(series("d", 0, 5));
  during("flush", [&] { store_->flush(); }, [&] { store_.erase(of_device("d", 3)); });
  await_compaction(*store_);
  erase(store_.acknowledged, of_device("d", 0, 1));
  EXPECT_TRUE(store_.has_all_rows());
}

TEST_F(Erase, MaxVersionsDoesNotCountWhatIsDeletedDuringTheCompaction) {
  store_.options.retention = {.families = {family_of("n", std::nullopt, 2)}};
  store_.write_and_flush(series("d", 0, 4));
  during("compact", [&] { store_->compact(); }, [&] { store_.erase(of_device("d", 2)); });
  EXPECT_TRUE(store_.has_all_rows());
  eventually([&] { return store_.has_no_stray_runs(); });
}

TEST_F(Erase, MaxVersionsAppliesDespiteADeleteOfSomethingElse) {
  store_.options.retention = {.families = {family_of("n", std::nullopt, 2)}};
  store_.write_and_flush(series("d", 0, 4));
  during("compact", [&] { store_->compact(); }, [&] { store_.erase(of_device("other")); });
  erase(store_.acknowledged, of_device("d", 0, 2));
  EXPECT_TRUE(store_.has_all_rows());
}

TEST_F(Erase, MaxVersionsNeverBringsACorrectedValueBack) {
  store_.options.retention = {.families = {family_of("n", std::nullopt, 1)}};
  for (size_t flush = 0; flush < kMergeWidth; ++flush) {
    store_.write_and_flush(series("d", 0, 1));
  }
  await_compaction(*store_);
  store_.write_and_flush({{{"d", 0}, {{"n", Value::string("corrected")}}}});
  for (size_t flush = 1; flush < kMergeWidth; ++flush) {
    store_.write_and_flush(series("d", 1, 2));
  }
  await_compaction(*store_);
  EXPECT_TRUE(store_.has_all_rows());
}

}  // namespace
}  // namespace tablesalt::testing
