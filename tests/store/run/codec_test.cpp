#include <algorithm>

#include "store/run/block.h"
#include "store/run/compression.h"
#include "store/run/integers.h"
#include "tests/store/dice.h"
#include "tests/store/errors.h"

namespace tablesalt::testing {
namespace {

using Numbers = std::vector<int64_t>;

// Each number is a base and a multiple of a unit, of some width, with outliers or without.
Numbers some_numbers(Dice& dice, size_t count) {
  const auto base = static_cast<uint64_t>(dice.integer());
  const auto unit = static_cast<uint64_t>(dice.one_in(2) ? 1 : dice.integer());
  const size_t shift = dice.below(64);
  const bool outliers = dice.one_in(3);
  Numbers numbers(count);
  for (int64_t& number : numbers) {
    number = outliers && dice.one_in(20)
                 ? dice.integer()
                 : static_cast<int64_t>(base + unit * (dice.bits() >> shift));
  }
  return numbers;
}

size_t some_size(Dice& dice) { return 1 + dice.below(dice.one_in(5) ? kBatchRows : 70); }

Numbers round_trip(const Numbers& numbers) {
  Bytes out;
  put_integers(out, numbers);
  Decoder in(out.view());
  Numbers back(numbers.size());
  take_integers(in, back);
  EXPECT_TRUE(in.done());
  return back;
}

Bytes block_of(const Rows& rows) {
  Bytes block;
  put_block(block, batch_of(rows));
  return block;
}

Rows rows_in(std::string_view block, const Selection& selection = {}, KeyView from = {}) {
  Rows rows;
  append(rows, read_block(block, selection, from));
  return rows;
}

Rows column_of(const std::vector<Value>& values) {
  Rows rows;
  for (const Value& value : values) {
    const Nanos time = std::ssize(rows);
    rows[{"d", time}]["v"] = value;
  }
  return rows;
}

using CodecProperty = Seeded;
INSTANTIATE_TEST_SUITE_P(Seeds, CodecProperty, ::testing::Range(0, 3));

TEST_P(CodecProperty, IntegersComeBack) {
  Dice dice(GetParam());
  for (int i = 0; i < 500; ++i) {
    const Numbers numbers = some_numbers(dice, some_size(dice) - 1);
    ASSERT_EQ(round_trip(numbers), numbers);
  }
}

TEST_P(CodecProperty, AnyStretchesOfSeriesComeBack) {
  Dice dice(GetParam());
  for (int i = 0; i < 500; ++i) {
    const Numbers numbers = some_numbers(dice, some_size(dice));
    const size_t longest = some_size(dice);
    std::vector<Row> ends;
    for (size_t end = 0; end < numbers.size();) {
      end = std::min(end + 1 + dice.below(longest), numbers.size());
      ends.push_back(static_cast<Row>(end));
    }
    Bytes out;
    put_series(out, numbers, ends);
    Decoder in(out.view());
    std::vector<Range> ranges;
    Numbers wanted;
    for (size_t at = 0, step = some_size(dice); at < numbers.size();) {
      const size_t end = std::min(at + 1 + dice.below(step), numbers.size());
      if (dice.one_in(2)) {
        add_range(ranges, {at, end});
        wanted.insert(wanted.end(), numbers.data() + at, numbers.data() + end);
      }
      at = end;
    }
    Numbers back(wanted.size());
    take_series(in, back, ends, ranges);
    ASSERT_EQ(back, wanted);
    ASSERT_TRUE(in.done());
  }
}

TEST_P(CodecProperty, SparseColumnsOfMixedTypesComeBack) {
  Dice dice(GetParam());
  for (int i = 0; i < 200; ++i) {
    Rows rows = dice.rows(1 + dice.below(100));
    const size_t sparseness = 1 + dice.below(30);
    for (auto& [key, cells] : rows) {
      cells["dense"] = Value::decimal(dice.integer() % 1000, static_cast<int>(dice.below(3)));
      if (dice.one_in(sparseness)) {
        cells["number"] = Value::decimal(dice.integer(), 0);
        cells["text"] = Value::string(dice.bytes(dice.below(3)));
      }
    }
    const Bytes block = block_of(rows);
    ASSERT_TRUE(same_rows(rows, rows_in(block.view())));
    Selection one;
    one.devices.narrow_to({dice.device()});
    ASSERT_TRUE(same_rows(selected(rows, one), rows_in(block.view(), one)));
  }
}

TEST_P(CodecProperty, BlockGivesJustTheSelectedCells) {
  Dice dice(GetParam());
  for (int i = 0; i < 30; ++i) {
    const Rows rows = dice.rows(some_size(dice));
    const Bytes block = block_of(rows);
    ASSERT_TRUE(same_rows(rows, rows_in(block.view())));
    for (int j = 0; j < 8; ++j) {
      const Selection selection = dice.selection();
      const RowKey from = dice.one_in(2) ? dice.key() : RowKey();
      ASSERT_TRUE(same_rows(selected(rows, selection, from.view()),
                            rows_in(block.view(), selection, from.view())));
    }
  }
}

TEST_P(CodecProperty, EveryFlippedBitAndEveryCutOfABlockIsNoticed) {
  Dice dice(GetParam(), 4);
  const std::string block(block_of(dice.rows(20)).view());
  for (size_t bit = 0; bit < 8 * block.size(); ++bit) {
    std::string flipped = block;
    flipped[bit / 8] ^= static_cast<char>(1 << bit % 8);
    ASSERT_TRUE(is_error(error_of([&] { rows_in(flipped); }), Code::damaged)) << "bit " << bit;
  }
  for (size_t size = 0; size < block.size(); ++size) {
    ASSERT_TRUE(is_error(error_of([&] { rows_in(block.substr(0, size)); }), Code::damaged));
  }
}

TEST(Codec, IntegersAtOppositeExtremesComeBack) {
  const Numbers edges{INT64_MIN, INT64_MIN + 1, INT64_MIN / 2, -129, -128, 0, 127, 128, INT64_MAX};
  for (const int64_t usual : edges) {
    for (const int64_t odd : edges) {
      const Numbers numbers{usual, odd, usual, usual, odd};
      ASSERT_EQ(round_trip(numbers), numbers);
    }
  }
}

TEST(Codec, TextComesBackWhetherOrNotItCompresses) {
  for (const std::string& text :
       {std::string(), std::string("a"), Dice(1).bytes(5000), std::string(8 * MiB, '\0')}) {
    Bytes out;
    put_text(out, text);
    Decoder in(out.view());
    EXPECT_TRUE(take_text(in) == text) << text.size() << " bytes";
    EXPECT_TRUE(in.done());
  }
}

TEST(Codec, ExtremeValuesComeBackAloneAndBesideEachOther) {
  const std::string longest(kMaxTextBytes, 't');
  const std::vector<Value> values{Value::decimal(INT64_MIN, 0),
                                  Value::decimal(INT64_MAX, 0),
                                  Value::decimal(1, kMaxScale),
                                  Value::decimal(1 - kMantissaLimit, 1),
                                  Value::decimal(0, 0),
                                  Value::real(-0.0),
                                  Value::real(std::numeric_limits<double>::max()),
                                  Value::real(std::numeric_limits<double>::denorm_min()),
                                  Value{Type::large, -1},
                                  Value::boolean(false),
                                  Value::string(""),
                                  Value::string({"\0", 1}),
                                  Value::string(longest)};
  for (const Value& first : values) {
    for (const Value& second : values) {
      const Rows rows = column_of({first, second, first});
      ASSERT_TRUE(same_rows(rows, rows_in(block_of(rows).view())));
    }
  }
}

TEST(Codec, RegularTimesAndSmallStepsTakeUnderHalfAByteARow) {
  Dice dice(1);
  Rows rows;
  int64_t tenths = 215;
  for (Nanos row = 0; row < Nanos{kBatchRows}; ++row) {
    tenths += static_cast<int64_t>(dice.below(3)) - 1;
    rows[{"d", row * kMinute}]["temp"] =
        tenths % 10 == 0 ? Value::decimal(tenths / 10, 0) : Value::decimal(tenths, 1);
  }
  const Bytes block = block_of(rows);
  EXPECT_LT(block.size(), rows.size() / 2);
  EXPECT_TRUE(same_rows(rows, rows_in(block.view())));
}

}  // namespace
}  // namespace tablesalt::testing
