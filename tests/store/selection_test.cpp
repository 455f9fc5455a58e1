#include "store/selection.h"

#include <algorithm>

#include "tests/store/dice.h"

namespace tablesalt::testing {
namespace {

// Every id of up to three bytes, from an alphabet with the bytes at which a successor is hard.
std::vector<std::string> all_ids() {
  std::vector<std::string> ids{""};
  for (size_t i = 0; ids[i].size() < 3; ++i) {
    for (const char letter : {'a', 'b', '\x7f', '\x80', '\xff'}) {
      ids.push_back(ids[i] + letter);
    }
  }
  std::ranges::sort(ids);
  return ids;
}

// Narrows the set and the plain list of its members alike.
void narrow(Dice& dice, DeviceSet& set, std::vector<std::string>& members) {
  static const std::vector<std::string> ids = all_ids();
  const std::string id = ids[dice.below(ids.size())].substr(0, dice.below(4));
  std::vector<std::string> list(60);
  switch (dice.below(4)) {
    case 0:
      set.narrow_to_prefix(id);
      std::erase_if(members, [&](const auto& member) { return !member.starts_with(id); });
      break;
    case 1:
      set.narrow_from(id);
      std::erase_if(members, [&](const auto& member) { return member < id; });
      break;
    case 2:
      set.narrow_before(id);
      std::erase_if(members, [&](const auto& member) { return member >= id; });
      break;
    default:
      std::ranges::generate(list, [&] { return ids[dice.below(ids.size())]; });
      set.narrow_to(list);
      std::erase_if(members, [&](auto& member) { return std::ranges::count(list, member) == 0; });
  }
}

bool pattern_matches(const std::string& pattern, std::string_view field) {
  FieldSet fields = FieldSet::none();
  fields.add_pattern(pattern);
  return fields.contains(field);
}

using SelectionProperty = Seeded;
INSTANTIATE_TEST_SUITE_P(Seeds, SelectionProperty, ::testing::Range(0, 3));

TEST_P(SelectionProperty, NarrowingInAnyOrderLeavesTheIntersection) {
  Dice dice(GetParam());
  const std::vector<std::string> ids = all_ids();
  for (int i = 0; i < 300; ++i) {
    DeviceSet set;
    std::vector<std::string> members = ids;
    for (int step = 0; step < 3; ++step) {
      narrow(dice, set, members);
      std::vector<std::string> found = ids;
      std::erase_if(found, [&](const std::string& id) { return !set.contains(id); });
      ASSERT_EQ(found, members);
    }
    for (const std::string& member : members) {
      const size_t tablet = salt_of(member, 8);
      ASSERT_EQ(std::ranges::count(set.tablets_among(8), tablet), 1);
      ASSERT_TRUE(set.in_tablet(tablet, 8).contains(member));
    }
  }
}

TEST_P(SelectionProperty, SeekGivesASelectedKeyAndSkipsNone) {
  Dice dice(GetParam());
  const Rows rows = dice.rows(200);
  for (int i = 0; i < 300; ++i) {
    const Selection selection = dice.selection();
    const RowKey from = dice.key();
    const Rows rest = selected(rows, selection, from.view());
    const auto found = selection.seek(from.view());
    ASSERT_TRUE(rest.empty() || (found && found->view() <= rest.begin()->first.view()));
    if (found) {
      const Rows only{{{found->device, found->time, found->seq}, {}}};
      ASSERT_TRUE(same_rows(only, selected(only, selection, from.view())));
    }
  }
}

TEST(Selection, StarMatchesAnyTextAndNothingElseIsSpecial) {
  EXPECT_TRUE(pattern_matches("*", ""));
  EXPECT_TRUE(pattern_matches("gps.*", "gps.lat"));
  EXPECT_TRUE(pattern_matches("*.lat", "a.lat.lat"));
  EXPECT_TRUE(pattern_matches("a*b**c", "abc"));
  EXPECT_FALSE(pattern_matches("gps.*", "gpsxlat"));
  EXPECT_FALSE(pattern_matches("ab*ba", "aba"));
  EXPECT_FALSE(pattern_matches("a*b*b", "ab"));
  EXPECT_FALSE(pattern_matches("temp", "temperature"));
}

TEST(Selection, NameWithAStarIsNoPattern) {
  FieldSet fields = FieldSet::none();
  fields.add_name("a*");
  EXPECT_TRUE(fields.contains("a*"));
  EXPECT_FALSE(fields.contains("ab"));
}

TEST(Selection, TimesIncludeTheStartAndExcludeTheEnd) {
  const Selection selection{.from = 10, .to = 20};
  EXPECT_TRUE(selection.overlaps({0, 10}));
  EXPECT_TRUE(selection.overlaps({19, 30}));
  EXPECT_FALSE(selection.overlaps({0, 9}));
  EXPECT_FALSE(selection.overlaps({20, 30}));
  EXPECT_FALSE(Selection().overlaps({}));
}

}  // namespace
}  // namespace tablesalt::testing
