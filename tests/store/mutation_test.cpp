#include "store/mutation.h"

#include "store/memtable/memtable_source.h"
#include "tests/store/dice.h"
#include "tests/store/errors.h"

namespace tablesalt::testing {
namespace {

Rows applied(const Mutation& mutation) {
  static const auto pages = std::make_shared<PagePool>(PagePool::kPageBytes);
  const auto memtable = std::make_shared<Memtable>(1, pages);
  memtable->apply(1, mutation);
  Merge merge;
  merge.add(std::make_unique<MemtableSource>(memtable, 0, 1, std::make_shared<Selection>()), {});
  return drain(std::move(merge));
}

::testing::AssertionResult is_refused(std::string_view bytes, std::string_view cause = {}) {
  return is_error(error_of([&] { Mutation::parse(bytes); }), Code::damaged, cause);
}

Mutation one_cell(uint32_t field, const Value& value, const RowKey& key = {"d", 1}) {
  MutationBuilder builder;
  builder.add_name("v");
  builder.add_cell(field, value);
  builder.end_event(key.device, key.time, 0);
  return std::move(builder).finish();
}

using MutationProperty = Seeded;
INSTANTIATE_TEST_SUITE_P(Seeds, MutationProperty, ::testing::Range(0, 3));

TEST_P(MutationProperty, ParsedBytesHoldTheEventsThatWereBuilt) {
  Dice dice(GetParam());
  for (const size_t count : {0, 1, 50, 6000}) {
    const Events events = dice.events(count);
    const Mutation parsed = Mutation::parse(mutation_of(events).bytes());
    Rows expected;
    add(expected, events);
    EXPECT_EQ(parsed.events(), count);
    EXPECT_TRUE(same_rows(expected, applied(parsed)));
  }
}

TEST_P(MutationProperty, CutBytesAreRefused) {
  Dice dice(GetParam());
  const Mutation mutation = mutation_of(dice.events(10));
  for (size_t size = 0; size < mutation.bytes().size(); ++size) {
    ASSERT_TRUE(is_refused(mutation.bytes().substr(0, size))) << size << " bytes";
  }
}

TEST_P(MutationProperty, GarbledBytesAreRefusedOrSafeToApply) {
  Dice dice(GetParam(), 4);
  const std::string bytes(mutation_of(dice.events(10)).bytes());
  for (int i = 0; i < 2000; ++i) {
    std::string garbled = bytes;
    const size_t place = dice.below(bytes.size());
    garbled[place] = static_cast<char>(dice.bits());
    if (!is_refused(garbled)) {
      const Rows rows = applied(Mutation::parse(garbled));
      ASSERT_TRUE(!rows.empty() && rows.size() <= 10) << "byte " << place;
    }
  }
}

TEST(Mutation, EventMayHaveThousandsOfFields) {
  Cells cells;
  for (size_t field = 0; field < kMaxFieldsInEvent; ++field) {
    cells[fmt::format("{:_>255}", field)] = Value::decimal(static_cast<int64_t>(field), 0);
  }
  const Mutation parsed = Mutation::parse(mutation_of({{{"d", 1}, cells}}).bytes());
  EXPECT_TRUE(same_rows({{{"d", 1}, cells}}, applied(parsed)));
}

TEST(Mutation, RewindForgetsTheEventsAndCellsSinceTheMark) {
  const Value yes = Value::boolean(true);
  MutationBuilder builder;
  const uint32_t field = builder.add_name("v");
  builder.add_cell(field, yes);
  builder.end_event("kept", 1, 0);
  const auto mark = builder.mark();
  builder.end_event("dropped", 2, 0);
  builder.add_cell(field, yes);
  builder.rewind(mark);
  builder.end_event("later", 3, 0);
  EXPECT_TRUE(same_rows({{{"kept", 1}, {{"v", yes}}}, {{"later", 3}, {}}},
                        applied(Mutation::parse(std::move(builder).finish().bytes()))));
}

TEST(Mutation, ParseNamesWhatBreaksTheRules) {
  const Value yes = Value::boolean(true);
  const std::string too_long(kMaxTextBytes + 1, 't');
  EXPECT_TRUE(is_refused(one_cell(1, yes).bytes(), "no name"));
  EXPECT_TRUE(is_refused(one_cell(0, {static_cast<Type>(23), 0}).bytes(), "unknown type"));
  EXPECT_TRUE(is_refused(one_cell(0, Value::string(too_long)).bytes(), "too long"));
  EXPECT_TRUE(is_refused(one_cell(0, yes, {"", 1}).bytes(), "no device"));
  EXPECT_TRUE(is_refused(one_cell(0, yes, {"d", kDawn}).bytes(), "out of range"));
  EXPECT_TRUE(is_refused(one_cell(0, yes, {"d", kDusk}).bytes(), "out of range"));
  EXPECT_TRUE(is_refused("\x7f", "unknown kind"));
}

}  // namespace
}  // namespace tablesalt::testing
