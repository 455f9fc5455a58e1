#include <gmock/gmock.h>

#include <array>
#include <filesystem>

#include "tests/query/sql/sql_store.h"

namespace tablesalt::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

constexpr std::string_view kCounting =
    "WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c) ";

constexpr std::array kSearches = {
    "instr({0}, {0})",       "trim({0}, {0})",       "ltrim({0}, {0})", "rtrim({0}, {0})",
    "replace({0}, {0}, '')", "json_patch({0}, {0})", "({0} LIKE {0})",  "({0} LIKE {0} ESCAPE '!')",
    "({0} GLOB {0})"};

class SqlLimits : public ::testing::Test {
 protected:
  // More rows than a batch has, in pairs that share a time.
  void write_device(std::string_view device, int value = 1) {
    std::string body;
    for (int i = 0; i < 9'001; ++i) {
      body += fmt::format(R"({{"device":"{}","ts":{},"seq":{},"n":{}}})"
                          "\n",
                          device, 1'700'000'000 + (i + 1) / 2, i % 2, value);
    }
    local_.write(body);
  }

  std::string endless(std::string_view select) {
    return local_.sql(fmt::format("{}{}", kCounting, select));
  }

  void TearDown() override { EXPECT_EQ(local_.memory.used(), 0); }

  SqlStore local_{{}, 8 * MiB};
};

TEST_F(SqlLimits, EndlessStatementTimesOutWhetherOrNotItGivesRows) {
  local_.timeout = std::chrono::milliseconds(100);
  EXPECT_THAT(endless("SELECT count(*) FROM c"), StartsWith("query_timeout"));
  EXPECT_THAT(endless("SELECT printf('%5000d', x) FROM c"), StartsWith("query_timeout"));
}

TEST_F(SqlLimits, DeadlineHoldsInScansAndBetweenFunctionCalls) {
  local_.write(R"({"device":"d","n":1})");
  local_.timeout = {};
  EXPECT_THAT(local_.sql("SELECT * FROM readings"), StartsWith("query_timeout"));
  EXPECT_THAT(local_.sql("SELECT length(hex(zeroblob(100000)))"), StartsWith("query_timeout"));
}

// The texts are too short for their allocation to be checked, and one row has no loop.
TEST_F(SqlLimits, StatementCanStopAtEachSlowFunction) {
  const auto after_hang_up = [&](std::string_view call) {
    const std::string text = fmt::format("'\"{}\"'", std::string(100, 'a'));
    const std::string statement = "SELECT " + fmt::format(fmt::runtime(call), text);
    const auto planner = [&](Parameters& given, ReadRequest request) {
      Plan plan = plan_sql(statement, given, std::move(request));
      plan.open = [&, prepare = plan.open](Reading& reading, const ReadRequest& taken) {
        auto rows = prepare(reading, taken);
        local_.abandoned = true;
        return rows;
      };
      return plan;
    };
    local_.abandoned = false;
    LocalStore::rest_of(*local_.start(planner, ""));
  };
  EXPECT_NO_THROW(after_hang_up("length({0})"));
  const auto stops = ThrowsMessage<Error>(HasSubstr("hung up"));
  for (const char* call : kSearches) {
    EXPECT_THAT([&] { after_hang_up(call); }, stops) << call;
  }
  for (const char* call : {"printf({0})", "json_set({0})", "json_insert({0})"}) {
    EXPECT_THAT([&] { after_hang_up(call); }, stops) << call;
  }
}

TEST_F(SqlLimits, SearchOfOneLongTextForAnotherIsRefused) {
  for (const char* call : kSearches) {
    EXPECT_THAT(local_.sql("SELECT " + fmt::format(fmt::runtime(call), "hex(zeroblob(6000))")),
                ContainsRegex("^too_large: .* 12000 and 12000 bytes"))
        << call;
  }
  EXPECT_EQ(local_.sql("SELECT instr(hex(zeroblob(130000)), hex(zeroblob(256)))"), "1\n");
}

TEST_F(SqlLimits, LongStatementTakesOnlyShorterValues) {
  SqlStore roomy;
  const auto with_steps = [&](size_t hundreds, std::string_view value) {
    const std::string sum = fmt::format("({})", fmt::join(std::vector(100, 'm'), "+"));
    return roomy.sql(
        fmt::format("SELECT length(a) FROM (SELECT {} AS a, 1 AS m LIMIT 1) "
                    "WHERE {}",
                    value, fmt::join(std::vector(hundreds, sum), "+")));
  };
  for (const char* value : {"hex(zeroblob(100000))", "printf('%200000d', 1)"}) {
    EXPECT_THAT(with_steps(300, value), ContainsRegex("^too_large: .*in a statement this long"));
    EXPECT_EQ(with_steps(1, value), "200000\n");
  }
  EXPECT_EQ(with_steps(300, "hex(zeroblob(1000))"), "2000\n");
  EXPECT_EQ(roomy.sql(fmt::format("SELECT length('{}')", std::string(130'000, 'a'))), "130000\n");
}

TEST_F(SqlLimits, HangUpStopsAnEndlessStatement) {
  const auto query = local_.start_sql(fmt::format("{} SELECT x FROM c", kCounting));
  Bytes piece;
  ASSERT_TRUE(query->next(piece));
  local_.abandoned = true;
  EXPECT_THROW(LocalStore::rest_of(*query), Error);
}

TEST_F(SqlLimits, WhateverGrowsEndsAtTheShareOfMemory) {
  for (const char* select :
       {"SELECT x FROM c ORDER BY -x", "SELECT count(DISTINCT x || 'pad') FROM c",
        "SELECT sum(x) OVER (), printf('%99d', x) FROM c",
        "SELECT length(json_group_array(x)) FROM c"}) {
    EXPECT_THAT(endless(select), ContainsRegex("^query_memory: .*4 MiB.*fewer rows")) << select;
  }
  EXPECT_EQ(local_.sql("SELECT 1"), "1\n");
}

// Its rows come to 40 MB, which SQLite merges in two rounds.
TEST_F(SqlLimits, GroupByHoldsItsRowsCompressed) {
  SqlStore roomier({}, 24 * MiB);
  EXPECT_EQ(
      roomier.sql(fmt::format("{} SELECT count(*), sum(x) FROM (SELECT x FROM c LIMIT 150000) "
                              "GROUP BY hex(zeroblob(130)) || (x % 3)",
                              kCounting)),
      "50000,3750075000\n50000,3749975000\n50000,3750025000\n");
}

TEST_F(SqlLimits, TemporaryTablePastSqlitesCacheKeepsEveryRow) {
  SqlStore roomy;
  EXPECT_EQ(
      roomy.sql(fmt::format("{} SELECT count(DISTINCT (x * 7919 % 30011) || hex(zeroblob(100))) "
                            "FROM (SELECT x FROM c LIMIT 60000)",
                            kCounting)),
      "30011\n");
}

TEST_F(SqlLimits, OneStatementsAppetiteDoesNotFailAnother) {
  const auto sorting = local_.start_sql(
      "WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c LIMIT 9000) "
      "SELECT printf('%99d', x) FROM c ORDER BY -x");
  Bytes piece;
  ASSERT_TRUE(sorting->next(piece));
  EXPECT_GT(local_.memory.used(), 900'000);
  EXPECT_THAT(endless("SELECT x FROM c ORDER BY -x"), StartsWith("query_memory"));
  EXPECT_THAT(LocalStore::rest_of(*sorting), ::testing::EndsWith(" 1\n"));
}

TEST_F(SqlLimits, WideRowEndsAtTheShareOfMemory) {
  const std::vector<std::string> columns(12, "zeroblob(200000)");
  EXPECT_THAT(local_.sql(fmt::format("SELECT {}", fmt::join(columns, ", "))),
              StartsWith("query_memory"));
}

TEST_F(SqlLimits, SmallStatementRunsWhileOthersHoldTheMemory) {
  local_.write(R"({"device":"d","n":1})");
  Reservation others(local_.memory);
  others.resize(local_.memory.limit());
  EXPECT_EQ(local_.sql("SELECT value FROM readings WHERE device = 'd'"), "1\n");
  EXPECT_THAT(endless("SELECT x FROM c ORDER BY -x"), StartsWith("overloaded"));
}

TEST_F(SqlLimits, DeepestNestingThatFitsInAStatementDoesNotCrash) {
  std::string statement = "WITH t0 AS(SELECT 1)";
  int depth = 0;
  for (; statement.size() < kMaxStatementBytes - 100; ++depth) {
    statement += fmt::format(",t{:x} AS(SELECT*FROM t{:x})", depth + 1, depth);
  }
  SqlStore roomy;
  EXPECT_THAT(roomy.sql(statement + fmt::format("SELECT*FROM t{:x}", depth)),
              ContainsRegex("^(1\n|bad_sql|query_memory)"));
}

TEST_F(SqlLimits, NoStatementMakesAFile) {
  const auto file = local_.folder.path() / "made.db";
  for (const char* form : {"ATTACH '{}' AS other", "VACUUM INTO '{}'"}) {
    EXPECT_THAT(local_.sql(fmt::format(fmt::runtime(form), file.string())), StartsWith("bad_sql"));
  }
  EXPECT_FALSE(exists(file));
}

TEST_F(SqlLimits, LongReplyKeepsItsSnapshotInEveryTable) {
  for (const char* device : {"a", "b"}) {
    write_device(device);
    local_.label(device, "site", "lyon");
  }
  for (const char* statement :
       {"SELECT * FROM readings WHERE device = 'a' UNION ALL SELECT * FROM readings "
        "WHERE device = 'b' AND ts < 1700000100 AND field = 'n'",
        "SELECT * FROM labels CROSS JOIN readings USING (device) CROSS JOIN devices USING (device) "
        "WHERE ts < 1700002000",
        "SELECT *, hex(zeroblob(100)) FROM aggregates('2s') WHERE ts <= 1700004000"}) {
    const std::string expected = LocalStore::rest_of(*local_.start_sql(statement));
    const auto query = local_.start_sql(statement);
    Bytes first;
    ASSERT_TRUE(query->next(first));
    write_device("b", static_cast<int>(expected.size()));
    local_.label("b", "site", std::to_string(expected.size()));
    local_.store.compact();
    EXPECT_TRUE(std::string(first.view()) + LocalStore::rest_of(*query) == expected) << statement;
  }
}

TEST_F(SqlLimits, LongReplyKeepsAllOfABucketThatStartsInItsRange) {
  write_device("a");
  EXPECT_THAT(endless("SELECT hex(zeroblob(1000)) FROM (SELECT x FROM c LIMIT 200) UNION ALL "
                      "SELECT count FROM aggregates('1y') WHERE ts = '2023-01-01'"),
              ::testing::EndsWith("\n9001\n"));
}

TEST_F(SqlLimits, LongReplyCopiesOnlyWhatItCanRead) {
  write_device("a");
  const auto memory_of = [&](std::string_view statement) {
    const auto query = local_.start_sql(statement);
    Bytes piece;
    EXPECT_TRUE(query->next(piece));
    return local_.memory.used();
  };
  const size_t alone = memory_of("SELECT * FROM readings WHERE device = 'a'");
  write_device("b");
  EXPECT_EQ(memory_of("SELECT * FROM readings WHERE device = 'a'"), alone);
}

TEST_F(SqlLimits, JoinOnTimeFindsEveryPairAcrossBatches) {
  write_device("a");
  EXPECT_EQ(local_.sql("SELECT count(*) FROM readings a JOIN readings b USING (device, ts)"),
            fmt::format("{}\n", 4 * 4'500 + 1));
}

}  // namespace
}  // namespace tablesalt::testing
