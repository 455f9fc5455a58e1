#include <gmock/gmock.h>

#include "query/changes/change_feed.h"
#include "query/changes/delete_text.h"

namespace tablesalt::testing {
namespace {

using ::testing::StartsWith;

// A shard whose changes are all its own number. It has `count`, and gives two at most at a time.
PageSource shard_of(int number, Position count) {
  return [=](Place from, size_t limit) {
    ChangePage page{.next = {.epoch = 7, .position = std::max<Position>(from.position, 1)}};
    for (; page.changes < std::min<size_t>(limit, 2) && page.next.position <= count;
         ++page.changes, ++page.next.position) {
      page.text.append(fmt::format(",{}", number));
    }
    page.more = page.next.position <= count;
    return page;
  };
}

// The changes of one reply. The cursor goes through its text.
std::string read_on(const std::vector<PageSource>& shards, FeedCursor& cursor, size_t limit) {
  ChangeFeed feed(shards, cursor, limit);
  Bytes out;
  while (feed.next(out)) {
  }
  cursor = *FeedCursor::decode(feed.cursor().encode(), shards.size());
  const std::string_view text = out.view().substr(out.view().find('[') + 1);
  return std::string(text.substr(0, text.find(']')));
}

TEST(ChangeFeed, SmallPagesStarveNoShard) {
  const std::vector shards = {shard_of(0, 100), shard_of(1, 1), shard_of(2, 4)};
  FeedCursor cursor = FeedCursor::everywhere(Place::oldest(), 3);
  for (const char* expected : {"0", "1", "2", "0", "2"}) {
    EXPECT_EQ(read_on(shards, cursor, 1), expected);
  }
  EXPECT_EQ(read_on(shards, cursor, 8), "0,0,2,2,0,0,0,0");
}

TEST(ChangeFeed, FailingShardEndsOneReplyAndFailsTheNext) {
  const std::vector<PageSource> shards = {
      shard_of(0, 100), [](Place, size_t) -> ChangePage { throw foreign_cursor(); }};
  FeedCursor cursor = FeedCursor::everywhere({.epoch = 7, .position = 1}, 2);
  EXPECT_EQ(read_on(shards, cursor, 10), "0,0");
  EXPECT_THROW(read_on(shards, cursor, 10), Error);
  EXPECT_THROW((void)FeedCursor::decode(cursor.encode(), 3), Error);
}

std::vector<std::string> parts_of(const Selection& erased, const DeviceSet& shown = {}) {
  std::vector<std::string> parts;
  Style style;
  const DeleteText text(erased, shown, {});
  for (uint64_t index = 0; index < text.end();) {
    if (Bytes out; text.write(out, index, style)) {
      parts.emplace_back(out.view().substr(out.view().rfind('{')));
    }
  }
  return parts;
}

TEST(DeleteText, LongListComesInParts) {
  std::vector<std::string> devices(130);
  std::ranges::generate(devices, [n = 1000]() mutable { return std::to_string(n++); });
  Selection erased;
  erased.devices.narrow_to(devices);
  EXPECT_THAT(parts_of(erased), ::testing::ElementsAre(StartsWith(R"({"device":["1000",)"),
                                                       StartsWith(R"({"device":["1064",)"),
                                                       R"({"device":["1128","1129"]}})"));
  DeviceSet shown;
  shown.narrow_from("1129");
  EXPECT_THAT(parts_of(erased, shown), ::testing::ElementsAre(R"({"device":["1129"]}})"));
}

TEST(DeleteText, BoundThatIsNotUtf8BecomesTheNextTextThatIs) {
  const auto from = [](std::string_view first) {
    Selection erased;
    erased.devices.narrow_from(first);
    const auto parts = parts_of(erased);
    return parts.empty() ? "nothing" : parts[0].substr(17, parts[0].size() - 20);
  };
  EXPECT_EQ(from("a\xd0\xbf"), "a\xd0\xbf");
  EXPECT_EQ(from("a\xd0\xc0"), "a\xd1\x80");
  EXPECT_EQ(from("a\x80z"), "a\xc2\x80");
  EXPECT_EQ(from("a\xed\xa0"), "a\xee\x80\x80");
  EXPECT_EQ(from("a\xff"), "b");
  EXPECT_EQ(from("\xff"), "nothing");
}

}  // namespace
}  // namespace tablesalt::testing
