#include "store/batch/merge.h"

#include "store/batch/summary.h"
#include "tests/store/dice.h"

namespace tablesalt::testing {
namespace {

// Gives rows in batches of one size, and counts them.
class RowsSource final : public Source {
 public:
  RowsSource(Rows rows, size_t batch_rows, size_t& given)
      : rows_(std::move(rows)), batch_rows_(batch_rows), given_(given) {}

  std::optional<Batch> read(Key& from) override {
    Rows part;
    for (auto row = rows_.lower_bound({from.device, from.time, from.seq});
         row != rows_.end() && part.size() < batch_rows_; ++row) {
      part.insert(part.end(), *row);
    }
    if (part.empty()) {
      return std::nullopt;
    }
    given_ += part.size();
    from = part.rbegin()->first.view().successor();
    return batch_of(part);
  }

 private:
  Rows rows_;
  size_t batch_rows_;
  size_t& given_;
};

struct Inputs {
  Merge merge;
  Rows expected;
  size_t rows_offered = 0;
  size_t rows_read = 0;

  void offer(const Rows& rows, size_t batch_rows, KeyView from = {}) {
    merge.add(std::make_unique<RowsSource>(rows, batch_rows, rows_read), from);
    const Rows wanted = selected(rows, {}, from);
    add(expected, {wanted.begin(), wanted.end()});
    rows_offered += wanted.size();
  }
};

Rows series(const std::string& device, Nanos first, Nanos end, const Cells& cells) {
  Rows rows;
  for (Nanos time = first; time < end; ++time) {
    rows[{device, time}] = cells;
  }
  return rows;
}

Cells heavy(char letter) { return {{"log", Value::string(std::string(kMaxTextBytes, letter))}}; }

using MergeProperty = Seeded;
INSTANTIATE_TEST_SUITE_P(Seeds, MergeProperty, ::testing::Range(0, 3));

TEST_P(MergeProperty, LaterSourcesWinFieldByField) {
  Dice dice(GetParam(), 8, 1000);
  for (int i = 0; i < 20; ++i) {
    Inputs inputs;
    for (size_t sources = dice.below(7); sources > 0; --sources) {
      const Rows rows = dice.rows(dice.below(dice.one_in(3) ? 7000 : 100));
      const RowKey from = dice.one_in(4) ? dice.key() : RowKey();
      inputs.offer(rows, 1 + dice.below(dice.one_in(2) ? kBatchRows : 20), from.view());
    }
    ASSERT_TRUE(same_rows(inputs.expected, drain(std::move(inputs.merge))));
    ASSERT_EQ(inputs.rows_read, inputs.rows_offered);
  }
}

TEST_P(MergeProperty, SummaryKeepsJustTheRowsWithALastReading) {
  Dice dice(GetParam());
  for (int i = 0; i < 50; ++i) {
    const Rows rows = dice.rows(1 + dice.below(600));
    Rows expected = last_readings(rows);
    for (auto& [key, cells] : expected) {
      cells = rows.at(key);
    }
    const Batch batch = batch_of(rows);
    Rows summary;
    append(summary, batch.subset(summary_rows(batch)));
    ASSERT_TRUE(same_rows(expected, summary));
  }
}

TEST(Merge, KeyThatEndsAFullBatchComesOutOnce) {
  constexpr Nanos kFull = kBatchRows;
  for (const size_t batch_rows : {size_t{100}, kBatchRows}) {
    Inputs inputs;
    inputs.offer(series("d", 0, kFull + 5, {{"a", Value::boolean(true)}}), batch_rows);
    inputs.offer(series("d", kFull - 1, kFull + 1, {{"b", Value::boolean(true)}}), 1);
    inputs.offer(series("d", kFull - 1, kFull, {{"a", Value::boolean(false)}}), 1);
    EXPECT_TRUE(same_rows(inputs.expected, drain(std::move(inputs.merge))));
  }
}

TEST(Merge, SourceIsNotReadBeforeItsTurn) {
  Inputs inputs;
  inputs.offer(series("a", 0, kBatchRows, {}), kBatchRows);
  inputs.offer(series("b", 0, 10, {}), kBatchRows, {"b"});
  ASSERT_TRUE(inputs.merge.next());
  EXPECT_EQ(inputs.rows_read, kBatchRows);
}

TEST(Merge, HeavyRowsEndABatchEarly) {
  Inputs inputs;
  inputs.offer(series("d", 0, 70, heavy('a')), 7);
  inputs.offer(series("d", 30, 100, heavy('b')), 3);
  Rows rows;
  while (const auto batch = inputs.merge.next()) {
    EXPECT_LE(batch->size(), kBatchWeight / kMaxTextBytes + 1);
    append(rows, *batch);
  }
  EXPECT_TRUE(same_rows(inputs.expected, rows));
}

TEST(Merge, RowHeavierThanABatchComesOutWhole) {
  Inputs inputs;
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    inputs.offer(series("d", 0, 2, {{std::string(1, letter), heavy(letter).at("log")}}), 2);
  }
  EXPECT_TRUE(same_rows(inputs.expected, drain(std::move(inputs.merge))));
}

// Like windows of history, each of which overwrites one row of the one before.
TEST(Merge, InputsPastTheMemoryBoundAreDroppedAndReadAgain) {
  constexpr Nanos kWindows = 2 * Merge::kMaxHeldBytes / (12 * kMaxTextBytes);
  Inputs inputs;
  for (Nanos window = 0; window < kWindows; ++window) {
    Rows rows;
    for (const char* device : {"a", "b", "c", "d"}) {
      rows.merge(series(device, 2 * window, 2 * window + 3, heavy(static_cast<char>(window))));
    }
    inputs.offer(rows, kBatchRows);
  }
  Rows rows;
  while (const auto batch = inputs.merge.next()) {
    ASSERT_LE(inputs.merge.memory_bytes(), Merge::kMaxHeldBytes + 3 * kBatchWeight);
    append(rows, *batch);
  }
  EXPECT_TRUE(same_rows(inputs.expected, rows));
  EXPECT_GT(inputs.rows_read, inputs.rows_offered);
  EXPECT_LT(inputs.rows_read, 4 * inputs.rows_offered);
  EXPECT_EQ(inputs.merge.memory_bytes(), 0U);
}

}  // namespace
}  // namespace tablesalt::testing
