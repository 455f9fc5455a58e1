#include "store/shard.h"

#include <gtest/gtest.h>

namespace tablesalt::testing {
namespace {

TEST(Shard, TextGivesIndexAndCount) {
  const Shard shard = parse_shard("127/128").or_throw();
  EXPECT_EQ(shard.index, 127U);
  EXPECT_EQ(shard.count, 128U);
}

TEST(Shard, TextThatNamesNoShardIsRefused) {
  for (const char* text : {"", "1", "/", "0/", "/2", "0/0", "2/2", "0/129", "-0/2", "0/+2", "0/2/3",
                           "0/2 ", "18446744073709551616/2", "0/18446744073709551617"}) {
    EXPECT_FALSE(parse_shard(text)) << text;
  }
}

}  // namespace
}  // namespace tablesalt::testing
