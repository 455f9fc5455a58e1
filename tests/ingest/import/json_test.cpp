#include "tests/ingest/import/imported.h"

namespace tablesalt::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

TEST(ImportJson, EveryLayoutGivesTheSameEvents) {
  constexpr std::string_view kFirst = R"({"device":"a","ts":1706688000,"gps":{"lat":1.5}})";
  constexpr std::string_view kSecond = "{\"device\":\"a\",\"ts\":1706688000,\n  \"s\":\"]}\"\n}";
  for (const char* layout : {"{}\n{}\n", "\xef\xbb\xbf{}\r\n\r\n{}", "{}{}", "[{},{}]",
                             "[\n {},\n {}\n]\n", "[{}]\n[{}]"}) {
    const Imported imported(fmt::format(fmt::runtime(layout), kFirst, kSecond));
    EXPECT_THAT(imported.events, ElementsAre(R"(a 2024-01-31T08:00:00Z,"gps.lat":1.5)",
                                             R"(a 2024-01-31T08:00:00Z#1,"s":"]}")"))
        << layout;
    EXPECT_THAT(imported.refusals, IsEmpty()) << layout;
  }
}

TEST(ImportJson, ALongArrayKeepsItsLineNumbers) {
  std::string text = "[\n";
  for (int i = 0; i < 20'000; ++i) {
    text += fmt::format("  {{\n    \"device\": \"é{}\", \"ts\": 1706688000\n  }},\n", i);
  }
  const Imported imported(text + "  {\"device\": \"z\"}\n]");
  EXPECT_EQ(imported.events.size(), 20'000);
  EXPECT_EQ(imported.events.back(), "é19999 2024-01-31T08:00:00Z");
  EXPECT_THAT(imported.refusals, ElementsAre(StartsWith("60002: the event has no time")));
}

TEST(ImportJson, LongJsonLinesKeepTheirLineNumbersAroundOddLines) {
  std::string text;
  std::vector<size_t> lines;
  std::vector<::testing::Matcher<std::string>> refusals;
  for (size_t line = 1; line <= 10'000; ++line) {
    const std::string event = fmt::format(R"({{"device":"d{}","ts":1706688000}})", line);
    if (line % 997 == 0) {
      text += line % 2 == 0 ? R"({"device":"d"})" : R"({"device":"d","ts":1706688000,})";
      refusals.push_back(StartsWith(fmt::format("{}: ", line)));
    } else if (line % 499 != 0) {
      const bool twice = line % 701 == 0;
      text += twice ? event + event : event;
      lines.insert(lines.end(), twice ? 2 : 1, line);
    }
    text += line % 3 == 0 ? "\r\n" : "\n";
  }
  const Imported imported(text, {});
  EXPECT_EQ(imported.lines, lines);
  EXPECT_THAT(imported.refusals, ::testing::ElementsAreArray(refusals));
  const std::string local = "{\"device\":\"d\",\"ts\":\"2024-01-31 08:00\"}\n";
  EXPECT_THAT(stop_of(text + local + text, {}), AllOf(HasSubstr("line 10001"), HasSubstr("--tz")));
}

TEST(ImportJson, ABrokenLineCostsItself) {
  const Imported imported(R"({"device":"a","ts":1706688000}
{"device":"b","ts":17066
rebooting
{"device":"c","ts":1706688000,"v":oops}
{"device":"d","ts":1706688000,"seq":7}
{"device":"e)");
  EXPECT_THAT(imported.events, ElementsAre("a 2024-01-31T08:00:00Z", "d 2024-01-31T08:00:00Z#7"));
  EXPECT_THAT(imported.refusals, ElementsAre(StartsWith("2: "), StartsWith("3: "),
                                             StartsWith("4: "), StartsWith("6: ")));
}

TEST(ImportJson, TheInsideOfABrokenDocumentIsNoEvent) {
  const Imported imported(R"([
  {
    "note": "never closed,
    "history": [
      {"device":"inner","ts":1706688000}
    ]
  },
  {"device":"a","ts":1706688000},
)");
  EXPECT_THAT(imported.events, ElementsAre("a 2024-01-31T08:00:00Z"));
  EXPECT_THAT(imported.refusals, ElementsAre(AllOf(StartsWith("2: "), HasSubstr("line 7")),
                                             HasSubstr("ends inside an array")));
}

TEST(ImportJson, LocalTimesNeedAZoneAndFollowRowOrder) {
  constexpr std::string_view kText = R"({"device":"a","ts":"2024-10-27 02:30"}
{"device":"b","ts":"2024-10-27 02:10"}
{"device":"a","ts":"2024-10-27 02:10"})";
  EXPECT_THAT(stop_of(kText, {}), HasSubstr("--tz"));
  EXPECT_THAT(Imported(kText, {.zone = "Europe/Berlin"}).times,
              ElementsAre("2024-10-27T00:30:00Z", "2024-10-27T00:10:00Z", "2024-10-27T01:10:00Z"));
}

TEST(ImportJson, PointersPickThePartsOfAnEvent) {
  constexpr std::string_view kText = R"({"eui":"a","meta":{"at":1706688000},"data":{"v":1},"x":2})";
  EXPECT_THAT(stop_of(kText), HasSubstr("--device-path"));
  const ImportOptions options{.device_column = "eui",
                              .device_prefix = "acme/",
                              .ts_path = "/meta/at",
                              .fields_path = "/data"};
  EXPECT_THAT(Imported(kText, options).events, ElementsAre(R"(acme/a 2024-01-31T08:00:00Z,"v":1)"));
}

TEST(ImportJson, ASenmlPackStaysWholeAndIsNeverPlacedAtThePresent) {
  const Imported imported(R"([{"bn":"a:","bt":1706688000,"n":"v","v":1},{"n":"v","t":60,"v":2}]
[{"bn":"b:","n":"v","t":-5,"v":3}])",
                          {.preset = "senml"});
  EXPECT_THAT(imported.events,
              ElementsAre(R"(a 2024-01-31T08:00:00Z,"v":1)", R"(a 2024-01-31T08:01:00Z,"v":2)"));
  EXPECT_THAT(imported.refusals, ElementsAre(StartsWith("2: ")));
}

}  // namespace
}  // namespace tablesalt::testing
