// Whatever a scan takes over, a statement must give what it gives on ordinary SQLite tables.

#include <gmock/gmock.h>

#include "base/text.h"
#include "tests/query/sql/plain_tables.h"
#include "tests/query/sql/sql_store.h"
#include "tests/support/random.h"

namespace tablesalt::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::array kDevices = {"07",  "7",   "7.0", "70",   "A/1", "Ab/1", "a",
                                 "a/1", "a/2", "a_1", "aB/1", "ab",  "ab/1", "ab/2",
                                 "b*",  "b/1", "z",   "É/1",  "é/1", "é/2",  "{"};
constexpr std::array kFields = {"Temp", "hum", "s", "t*", "temp", "temp.in"};
constexpr int64_t kFirstSecond = 1'700'000'040;  // 2023-11-14 22:14:00
constexpr int kSeconds = 12;

std::string sorted(std::string rows) {
  std::ranges::replace(rows, ',', ' ');
  std::ranges::replace(rows, '\n', ',');
  std::vector<std::string_view> lines;
  for (const std::string_view line : split_list(rows)) {
    lines.push_back(line);
  }
  std::ranges::sort(lines);
  return fmt::to_string(fmt::join(lines, "\n"));
}

class SqlPushdown : public ::testing::Test {
 protected:
  SqlPushdown() {
    for (int round = 0; round < 3; ++round) {
      if (round > 0) {
        local_.store.flush();
      }
      std::string body;
      for (int i = 0; i < 70; ++i) {
        body += event();
      }
      local_.write(body);
      for (int i = 0; i < 12; ++i) {
        label(random_.one_in(8) ? "ab/quiet" : random_.among(kDevices));
      }
    }
    plain_.settle();
  }

  static std::string time_text(int64_t second) {
    return fmt::format("'2023-11-14 22:14:{:02}.000000000'", second);
  }

  std::string event() {
    const std::string_view device = random_.among(kDevices);
    const int64_t second = random_.between(1, kSeconds);
    const size_t seq = random_.one_in(4) ? 1 : 0;
    std::string text =
        fmt::format(R"({{"device":"{}","ts":{},"seq":{})", device, kFirstSecond + second, seq);
    for (int cells = 0; cells < 2; ++cells) {
      const std::string_view field = random_.among(kFields);
      const auto number = fmt::format("{:.1f}", static_cast<double>(random_.below(9)) / 2);
      text += fmt::format(R"(,"{}":{})", field, field == "s" ? R"("on")" : number);
      plain_.rows_of(fmt::format("INSERT INTO cells VALUES ('{}', {}, {}, {}, '{}', {})", device,
                                 time_text(second), (kFirstSecond + second) * kSecond, seq, field,
                                 field == "s" ? "NULL, 'on'" : number + ", NULL"));
    }
    return text + "}\n";
  }

  void label(std::string_view device) {
    const std::string name = random_.pick({"site", "model"});
    const std::string value = random_.pick({"lyon", "Lyon", "7", "a/1"});
    local_.label(device, name, value);
    plain_.rows_of(fmt::format("INSERT INTO names VALUES ('{}', '{}', '{}')", device, name, value));
  }

  std::string name_among(std::span<const char* const> names) {
    if (random_.one_in(8)) {
      return random_.pick({"NULL", "7", "7.0", "''", "x'61'", "'a' || '/1'", "'ab/'", "6 + 1"});
    }
    if (casts_ && random_.one_in(3)) {
      return random_.pick({"CAST(7 AS INTEGER)", "CAST('7' AS REAL)", "(SELECT CAST(7 AS INTEGER))",
                           "CAST(7 AS TEXT)", "7"});
    }
    return fmt::format("'{}'", random_.among(names));
  }

  std::string comparison(std::string_view column, const std::function<std::string()>& operand) {
    switch (random_.below(6)) {
      case 0:
        return fmt::format("{} IN ({}, {}, {})", column, operand(), operand(), operand());
      case 1:
        return fmt::format("{} BETWEEN {} AND {}", column, operand(), operand());
      case 2:
        return fmt::format("{} = {}", operand(), column);
      default:
        return fmt::format("{} {} {}", column,
                           random_.pick({"=", "<", "<=", ">", ">=", "!=", "IS"}), operand());
    }
  }

  std::string on_names(const std::string& column, std::span<const char* const> names) {
    if (random_.one_in(3)) {
      const std::string start =
          random_.pick({"", "a", "A", "aB", "AB/", "ab/", "é/", "7", "t", "TEMP", "temp.", "b"});
      return random_.one_in(2)
                 ? fmt::format("{} LIKE '{}{}'", column, start, random_.pick({"%", "_1", "", "%1"}))
                 : fmt::format("{} GLOB '{}{}'", column, start,
                               random_.pick({"*", "?1", "", "[*/]*"}));
    }
    return comparison(random_.one_in(8) ? column + " COLLATE NOCASE" : column,
                      [&] { return name_among(names); });
  }

  std::string nanos() {
    const Nanos time = (kFirstSecond + random_.between(0, kSeconds)) * kSecond;
    return random_.one_in(8) ? random_.pick({"NULL", "'x'", "1e30", "-1e30", "0.5"})
                             : fmt::format(fmt::runtime(random_.pick({"{}", "{}", "'{}'", "{}.0"})),
                                           time + random_.between(-1, 1));
  }

  std::string on_readings(std::string_view alias) {
    const auto column = [&](const char* name) { return fmt::format("{}.{}", alias, name); };
    const auto time = [&] { return time_text(random_.between(0, kSeconds)); };
    switch (random_.below(10)) {
      case 0:
      case 1:
        return on_names(column("field"), kFields);
      case 2:
        return comparison(column("ts"), time);
      case 3:
        return comparison(column("ts_ns"), [&] { return nanos(); });
      case 4:
        return fmt::format("({}, {}) {} ({}, {})", column("device"), column("ts"),
                           random_.pick({"<", ">", "=", ">="}), name_among(kDevices), time());
      case 5:
        return fmt::format("({} OR {})", on_readings(alias), on_readings(alias));
      case 6:
        return fmt::format("{} > 2", column("value"));
      default:
        return on_names(column("device"), kDevices);
    }
  }

  std::string on_labels() {
    constexpr std::array kNames = {"site", "model", "none"};
    constexpr std::array kValues = {"lyon", "Lyon", "7"};
    return random_.one_in(2)   ? fmt::format("l.name = {} AND l.value = {}", name_among(kNames),
                                             name_among(kValues))
           : random_.one_in(2) ? on_names("l.name", kNames)
                               : on_names("l.device", kDevices);
  }

  std::string where() {
    std::string conditions = on_readings("r");
    while (random_.one_in(2)) {
      conditions += " AND " + on_readings("r");
    }
    return conditions;
  }

  std::string join() { return random_.pick({"JOIN", "LEFT JOIN", "CROSS JOIN", "FULL JOIN"}); }

  // It selects just the columns that it sorts by, so that ties do not show.
  std::string ordered_statement() {
    std::vector<std::string> columns;
    std::vector<std::string> order;
    for (const char* column :
         {"device", random_.one_in(2) ? "ts" : "ts_ns", "seq", "field", "value"}) {
      if (!random_.one_in(3)) {
        columns.emplace_back(column);
        order.push_back(fmt::format("{}{}", column, random_.one_in(10) ? " DESC" : ""));
      }
    }
    if (columns.empty()) {
      return ordered_statement();
    }
    if (random_.one_in(3)) {
      return fmt::format(
          "SELECT {0}, count(*), sum(value) FROM readings r WHERE {1} GROUP BY {0} "
          "ORDER BY {2}",
          fmt::join(columns, ", "), where(), fmt::join(order, ", "));
    }
    return fmt::format("SELECT {} {} FROM readings r WHERE {} ORDER BY {} {}",
                       random_.pick({"", "DISTINCT"}), fmt::join(columns, ", "), where(),
                       fmt::join(order, ", "), random_.pick({"", "LIMIT 5 OFFSET 2"}));
  }

  std::string unordered_statement() {
    switch (random_.below(8)) {
      case 0:
        return fmt::format(
            "SELECT * FROM labels l {} readings r ON r.device = l.{} AND {} WHERE {}", join(),
            random_.pick({"device", "value"}), where(), on_labels());
      case 1:
        return fmt::format(
            "SELECT * FROM readings r {} labels l ON l.device = r.device AND {} WHERE {}", join(),
            on_labels(), where());
      case 2:
        return fmt::format(
            "SELECT r.device, r.ts, r.field, o.ts, o.seq, o.field FROM readings r "
            "{} readings o ON o.device = r.device AND o.{} AND {} WHERE {}",
            join(),
            random_.pick(
                {"ts = r.ts", "ts_ns > r.ts_ns", "ts < r.ts", "ts_ns = r.ts_ns - 1000000000"}),
            on_names("o.field", kFields), where());
      case 3:
        return fmt::format(
            "SELECT *, (SELECT ts FROM readings r WHERE r.device = d.device AND {} "
            "ORDER BY ts LIMIT 1) FROM devices d WHERE {}",
            where(), on_names("d.device", kDevices));
      case 4:
        return fmt::format("SELECT * FROM readings r {} devices d USING (device) WHERE {}", join(),
                           where());
      case 5:
        return fmt::format(
            "SELECT device, ts, seq, field, lag(value) OVER (PARTITION BY device "
            "ORDER BY ts, seq, field) FROM readings r WHERE {}",
            where());
      case 6:
        return fmt::format(
            "SELECT * FROM readings r WHERE {} AND device IN "
            "(SELECT device FROM labels l WHERE {})",
            where(), on_labels());
      default:
        return fmt::format("SELECT * FROM readings r WHERE {}", where());
    }
  }

  std::string plan_of(std::string_view statement) {
    return local_.sql(fmt::format("EXPLAIN QUERY PLAN {}", statement));
  }

  bool casts_ = false;
  Random random_;
  SqlStore local_;
  PlainTables plain_;
};

TEST_F(SqlPushdown, RandomStatementsGiveTheRowsOfPlainTables) {
  int with_rows = 0;
  for (int i = 0; i < 300; ++i) {
    const std::string statement = unordered_statement();
    const std::string expected = plain_.rows_of(statement);
    ASSERT_EQ(sorted(local_.sql(statement)), sorted(expected)) << statement;
    with_rows += expected.empty() ? 0 : 1;
  }
  EXPECT_GT(with_rows, 60);
}

TEST_F(SqlPushdown, RandomStatementsGiveTheOrderOfPlainTables) {
  for (int i = 0; i < 400; ++i) {
    const std::string statement = ordered_statement();
    ASSERT_EQ(local_.sql(statement), plain_.rows_of(statement)) << statement;
  }
}

// The plain table has each bucket of five seconds, by a GROUP BY.
TEST_F(SqlPushdown, AggregatesAreThoseOfAGroupBy) {
  plain_.rows_of(
      "CREATE TABLE buckets(device TEXT, ts TEXT, field TEXT, count, sum, min, max, mean)");
  plain_.rows_of(
      "INSERT INTO buckets SELECT device, datetime(ts_ns / 5000000000 * 5, 'unixepoch') || "
      "'.000000000', field, count(*), sum(value), min(value), max(value), avg(value) "
      "FROM readings GROUP BY 1, 2, 3");
  const auto time = [&] { return time_text(random_.between(0, kSeconds)); };
  const auto condition = [&] {
    return random_.one_in(2)   ? comparison("r.ts", time)
           : random_.one_in(2) ? on_names("r.field", kFields)
                               : on_names("r.device", kDevices);
  };
  int with_rows = 0;
  for (int i = 0; i < 300; ++i) {
    const std::string columns = random_.pick({"count, sum, min, max, mean", "max, count", "1"});
    const std::string labels = random_.one_in(3) ? "labels l " + join() : "";
    const std::string rest = fmt::format("{} WHERE {} {} {} ORDER BY 1, 2, 3",
                                         labels.empty() ? "" : "ON l.device = r.device",
                                         condition(), random_.pick({"AND", "OR"}), condition());
    const auto from = [&](std::string_view table) {
      return fmt::format("SELECT r.device, ts, field, {} FROM {} {} r {}", columns, labels, table,
                         rest);
    };
    const std::string expected = plain_.rows_of(from("buckets"));
    ASSERT_EQ(local_.sql(from("aggregates('5s')")), expected) << from("aggregates('5s')");
    with_rows += expected.empty() ? 0 : 1;
  }
  EXPECT_GT(with_rows, 100);
}

TEST_F(SqlPushdown, NumberMatchesTheNamesThatItDoesInPlainTables) {
  for (const char* rest :
       {"WHERE device IN (SELECT seq + 7 FROM readings)",
        "WHERE device IN (SELECT CAST(seq + 7 AS INTEGER) FROM readings)",
        "WHERE device = (SELECT CAST(7 AS INTEGER))", "WHERE device IN (7, 70)", "WHERE device = 7",
        "WHERE device = 7.0", "WHERE device = CAST(7 AS INTEGER)",
        "WHERE cast('7' AS NUMERIC) = device", "WHERE device >= CAST(8 AS INTEGER)",
        "JOIN (SELECT CAST(7 AS INTEGER) AS n) ON device = n", "WHERE ts < x'00'",
        "WHERE ts >= x'32303233'"}) {
    const auto statement = fmt::format("SELECT count(*) FROM readings {}", rest);
    EXPECT_EQ(local_.sql(statement), plain_.rows_of(statement)) << statement;
  }
  EXPECT_EQ(local_.sql("WITH ids(n) AS MATERIALIZED (SELECT CAST(7 AS INTEGER)) "
                       "SELECT device FROM ids CROSS JOIN devices ON device = n ORDER BY 1"),
            "07\n7\n7.0\n");
}

// With no ORDER BY: on plain tables SQLite itself does not sort by a column that equals a cast.
TEST_F(SqlPushdown, RandomCastsGiveTheRowsOfPlainTables) {
  casts_ = true;
  for (int i = 0; i < 300; ++i) {
    const auto statement = random_.one_in(3)
                               ? fmt::format("SELECT * FROM labels l WHERE {}", on_labels())
                               : fmt::format("SELECT * FROM readings r WHERE {}", where());
    ASSERT_EQ(sorted(local_.sql(statement)), sorted(plain_.rows_of(statement))) << statement;
  }
}

TEST_F(SqlPushdown, RowsOfEachSpellingOfANumberAreSortedTogether) {
  for (const char* number :
       {"CAST(7 AS INTEGER)", "(SELECT seq FROM (SELECT CAST(7 AS INT) seq))"}) {
    for (const char* rest : {"ORDER BY ts", "GROUP BY ts ORDER BY ts"}) {
      const auto statement =
          fmt::format("SELECT ts FROM readings WHERE device = {} {}", number, rest);
      EXPECT_EQ(local_.sql(statement), plain_.rows_of(statement)) << statement;
    }
  }
}

TEST_F(SqlPushdown, GuardedFunctionsGiveWhatSqlitesOwnDo) {
  const auto operand = [&] {
    return random_.pick({"NULL", "''", "'a'", "'A_'", "'%é'", "'aéa'", "'[a-c]*'", "'%d'", "1",
                         "121", "'éé/a'", "CAST(x'a9' AS TEXT)", "1.5", "x'61'",
                         "'a' || char(0) || 'b'"});
  };
  for (int i = 0; i < 1000; ++i) {
    const std::string form = random_.pick(
        {"instr({}, {})", "trim({}, {})", "ltrim({}, {})", "rtrim({}, {})", "replace({}, {}, {})",
         "({}) LIKE ({})", "({}) LIKE ({}) ESCAPE '%'", "({}) GLOB ({})", "printf({}, {}, {})"});
    const auto statement = fmt::format(
        "SELECT quote({})", fmt::format(fmt::runtime(form), operand(), operand(), operand()));
    ASSERT_EQ(local_.sql(statement), plain_.rows_of(statement)) << statement;
  }
}

TEST_F(SqlPushdown, RealsOfAnySizeAreWrittenInTheirShortestForm) {
  for (int i = 0; i < 500; ++i) {
    const int64_t most = kPowersOfTen[random_.below(18)];
    const auto statement =
        fmt::format("SELECT {} / 1e{}, -0.0", random_.between(-most, most), random_.below(8));
    ASSERT_EQ(local_.sql(statement), plain_.rows_of(statement)) << statement;
  }
}

TEST_F(SqlPushdown, ScanTakesOverDeviceTimeAndField) {
  for (const auto& [condition, terms] : std::initializer_list<std::pair<const char*, const char*>>{
           {"device = 'a' AND ts >= 'now-1h' AND field = 'temp'", "d=t]f="},
           {"device IN ('a', 'b') AND ts_ns < 5 AND field IN ('s', 't')", "dIn<fI"},
           {"device = 7", "d#"},
           {"device = 7 AND field = 'forecast'", "d#f="},
           {"device LIKE 'a/%'", "dL"},
           {"field GLOB 'temp.*'", "fG"},
           {"device > 'a' AND device <= 'b'", "d>d["},
           {"device = 'a' COLLATE NOCASE AND ts > '2' COLLATE BINARY", ""}}) {
    EXPECT_THAT(plan_of(fmt::format("SELECT * FROM readings WHERE {}", condition)),
                HasSubstr(fmt::format(":{}\n", terms)));
  }
}

TEST_F(SqlPushdown, JoinScansOnlyTheLabelledDevices) {
  for (const char* tables : {"readings r JOIN labels l", "labels l JOIN readings r"}) {
    EXPECT_THAT(plan_of(fmt::format("SELECT avg(r.value) FROM {} USING (device) WHERE field = 't' "
                                    "AND ts > 'now-1h' AND name = 'site' AND l.value = 'lyon'",
                                    tables)),
                ::testing::ContainsRegex("SCAN l [^\n]*l=v=\n.*SCAN r [^\n]*d="));
  }
}

TEST_F(SqlPushdown, ScanOrderNeedsNoSort) {
  for (const char* rest : {"ORDER BY device, ts, seq, field", "WHERE device = 'a' ORDER BY ts_ns",
                           "GROUP BY device"}) {
    EXPECT_THAT(plan_of(fmt::format("SELECT * FROM readings {}", rest)),
                AllOf(HasSubstr("SCAN"), Not(HasSubstr("B-TREE"))));
  }
  EXPECT_THAT(plan_of("SELECT * FROM readings ORDER BY ts"), HasSubstr("B-TREE"));
}

}  // namespace
}  // namespace tablesalt::testing
