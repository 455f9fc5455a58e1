#include "store/admin/verify.h"
#include "tests/store/label_model.h"
#include "tests/store/scratch_store.h"

namespace tablesalt::testing {
namespace {

void relabel(ScratchStore& store, const Relabels& changes) {
  ASSERT_FALSE(start_write(*store, label_mutation(changes)).get());
}

Relabels many_devices(size_t count, const std::optional<std::string>& site) {
  Relabels changes(count);
  for (size_t i = 0; i < count; ++i) {
    changes[i] = {fmt::format("d{}", i), {{"site", site}}};
  }
  return changes;
}

uint64_t label_rows(const Generation& generation) {
  uint64_t rows = 0;
  for (const auto& run : generation.runs) {
    rows += run->info().rows;
  }
  return rows;
}

// The mutations are all sent before any is waited for, so that they share groups.
void change_in_a_burst(ScratchStore& store, LabelModel& model, Dice& dice) {
  Position position = store->snapshot().position;
  std::vector<std::pair<bool, std::future<std::optional<Error>>>> outcomes;
  for (size_t left = 1 + dice.below(5); left > 0; --left) {
    const Relabels changes = model.random_changes(dice, 8);
    outcomes.emplace_back(model.apply(++position, changes),
                          start_write(*store, label_mutation(changes)));
  }
  store.write(dice.events(3));
  for (auto& [applies, outcome] : outcomes) {
    const auto error = outcome.get();
    EXPECT_TRUE(applies ? !error : bool(is_error(error, Code::stale)));
  }
}

using LabelProperty = Seeded;
INSTANTIATE_TEST_SUITE_P(Seeds, LabelProperty, ::testing::Range(0, 3));

TEST_P(LabelProperty, LabelsIndexAndVoidsAgreeWithAMapThroughFlushesAndRestarts) {
  Dice dice(GetParam());
  ScratchStore store;
  store.options.memtable_bytes = 16 * KiB;
  LabelModel model;
  for (int step = 0; step < 80 && !HasFailure(); ++step) {
    SCOPED_TRACE(fmt::format("step {}", step));
    {
      const LabelModel before = model;
      const Snapshot held = store->snapshot();
      change_in_a_burst(store, model, dice);
      EXPECT_TRUE(before.matches(dice.one_in(2) ? held.detached({}) : held));
    }
    if (const size_t choice = dice.below(20); choice < 4) {
      store->flush();
    } else if (choice < 7) {
      store.stop();
    } else if (choice == 7) {
      store->compact();
    }
    EXPECT_TRUE(model.matches(store->snapshot()));
  }
  EXPECT_TRUE(store.has_all_rows());
}

TEST(Labels, AFlushWritesOnlyWhatChanged) {
  ScratchStore store;
  relabel(store, many_devices(5000, "lyon"));
  store->flush();
  relabel(store, many_devices(1, "oslo"));
  store->flush();
  store.write_and_flush(Dice(1).events(3));
  const Tablet tablet = store->snapshot().catalog->labels;
  ASSERT_EQ(tablet.size(), 2U);
  EXPECT_EQ(label_rows(tablet.back()), 3U);  // the device's, and two of the index
}

TEST(Labels, CompactionForgetsRemovedLabels) {
  ScratchStore store;
  relabel(store, many_devices(5000, "lyon"));
  store->flush();
  relabel(store, many_devices(4999, std::nullopt));
  store->compact();
  EXPECT_EQ(label_rows(store->snapshot().catalog->labels.at(0)), 2U);
  relabel(store, many_devices(5000, std::nullopt));
  store->compact();
  EXPECT_TRUE(scan(store->snapshot(), {}, {.part = Part::label_index}).empty());
}

TEST(Labels, DamageIsFoundByVerifyAndRefusesOnlyLabelChanges) {
  ScratchStore store;
  relabel(store, many_devices(10, "lyon"));
  store->flush();
  const Path run = store->snapshot().catalog->labels.at(0).runs.at(0)->path();
  store.stop();
  std::string bytes = read_file(run);
  bytes[100] ^= 1;
  write_file(run, bytes);
  EXPECT_EQ(verify(store.options.folder).damage.size(), 1U);
  EXPECT_TRUE(is_error(start_write(*store, label_mutation(many_devices(1, "oslo"))).get(),
                       Code::damaged, run.string()));
  store.write(Dice(1).events(3));
  store.stop();
  EXPECT_TRUE(store.has_all_rows());
}

}  // namespace
}  // namespace tablesalt::testing
