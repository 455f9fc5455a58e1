#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/local_store.h"

namespace tablesalt::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr std::array kTargets = {
    "events", "events?order=time", "events?order=-time&limit=1", "latest", "devices",
    "fields", "aggregate",         "aggregate?group=all"};

class QueryLimits : public ::testing::Test {
 protected:
  QueryLimits() {
    std::string body;
    for (int i = 0; i < 40'000; ++i) {
      body += fmt::format(R"({{"device":"d{}","ts":{},"n":{}}})"
                          "\n",
                          i % 400, 1'700'000'000 + i, i);
    }
    local_.write(body);
  }

  // The reply, or the code and message of its error.
  std::string outcome_of(std::string_view target) {
    try {
      return local_.read(target);
    } catch (const Error& error) {
      return fmt::format("{}: {}", name_of(error.code()), error.message());
    }
  }

  LocalStore local_{{}, 8 * MiB};
};

TEST_F(QueryLimits, QueryPastItsTimeoutSaysHowToNarrowIt) {
  local_.timeout = {};
  for (const char* target : kTargets) {
    EXPECT_THAT(outcome_of(target), ContainsRegex("^query_timeout: .*narrow it")) << target;
  }
  EXPECT_EQ(local_.memory.used(), 0);
}

TEST_F(QueryLimits, AbandonedQueryStops) {
  const auto under_way = local_.start("events");
  Bytes piece;
  ASSERT_TRUE(under_way->next(piece));
  local_.abandoned = true;
  EXPECT_THROW(LocalStore::rest_of(*under_way), Error);
  for (const char* target : kTargets) {
    EXPECT_THAT(outcome_of(target), StartsWith("cancelled")) << target;
  }
}

TEST_F(QueryLimits, AggregatePastItsShareOfMemorySaysHowToNarrowIt) {
  EXPECT_THAT(outcome_of("aggregate?group=all&every=1s"),
              ContainsRegex("^query_memory: .*longer every"));
  EXPECT_EQ(local_.memory.used(), 0);
  EXPECT_THAT(outcome_of("aggregate?group=all&every=1y&fn=count"), HasSubstr(R"("count":40000)"));
}

TEST_F(QueryLimits, OnlyLargeQueriesAreRefusedWhileOthersHoldTheMemory) {
  Reservation others(local_.memory);
  others.resize(local_.memory.limit());
  EXPECT_THAT(outcome_of("aggregate?group=all&every=10s"), StartsWith("overloaded"));
  EXPECT_THAT(outcome_of("aggregate?device=d1&fn=count"), HasSubstr(R"("count":100)"));
  EXPECT_THAT(outcome_of("latest?device=d1"), HasSubstr(R"("value":39601)"));
  EXPECT_THAT(outcome_of("events?device=d1&order=-time&limit=1"), HasSubstr(R"("n":39601)"));
}

TEST_F(QueryLimits, PageEndsEarlyRatherThanPassTheMemory) {
  Reservation others(local_.memory);
  others.resize(local_.memory.limit());
  const auto query = local_.start("events?format=ndjson&limit=40000");
  const auto events = std::ranges::count(LocalStore::rest_of(*query), '\n');
  EXPECT_GT(events, 0);
  EXPECT_LT(events, 40'000);
  EXPECT_TRUE(query->next_cursor());
}

}  // namespace
}  // namespace tablesalt::testing
