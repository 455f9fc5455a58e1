#include <gmock/gmock.h>

#include "base/time_parser.h"
#include "base/time_writer.h"
#include "tests/support/random.h"

namespace tablesalt::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;
using Examples = std::initializer_list<std::pair<std::string_view, std::string_view>>;

Nanos at(std::string_view text) { return parse_time(text, {})->time; }

TimeContext in_zone(std::string_view zone, std::string_view now = "2025-01-01T00:00:00Z") {
  return {at(now), *load_zone(zone)};
}

// The time in UTC, or why it is refused.
std::string parsed(std::string_view text, const TimeContext& context = {}) {
  const auto result = parse_time(text, context);
  return result ? format_time(result->time) : "refused: " + result.error().message();
}

std::string bound(std::string_view text) {
  const auto result = parse_time_bound(text, in_zone("Europe/Berlin"));
  return result ? format_time(*result) : "refused";
}

std::string written(Nanos time, TimeWriter writer) {
  std::vector<char> room(TimeWriter::kRoom);
  return {room.data(), writer.write(room.data(), time)};
}

TEST(Time, TextIsRfc3339OrAUsualVariation) {
  EXPECT_EQ(at("2024-01-01T08:00:00Z"), 1'704'096'000 * kSecond);
  for (const char* text :
       {"2024-01-01t08:00:00z", "2024-01-01 08:00:00Z", "2024-01-01T13:30:00+05:30",
        "2024-01-01T13:30:00+0530", "2024-01-01T09:00:00+01", "2023-12-31T23:00:00-09:00",
        "2024-01-01T08:00:00-00:00", "2024-01-01 09:00:00 +0100", "2024-01-01 08:00:00 UTC",
        "2024-01-01T08:00Z", "2024-01-01T08:00:00.000Z", "2024-01-01T07:59:60Z"}) {
    EXPECT_EQ(parsed(text), "2024-01-01T08:00:00Z") << text;
  }
}

TEST(Time, FractionKeepsNanosecondsAndDropsTheRest) {
  EXPECT_EQ(at("1970-01-01T00:00:00.5Z"), 500'000'000);
  EXPECT_EQ(at("1970-01-01T00:00:00,000000001Z"), 1);
  EXPECT_EQ(at("1970-01-01T00:00:00.123456789999Z"), 123'456'789);
  EXPECT_EQ(at("1969-12-31T23:59:59.999999999Z"), -1);
}

TEST(Time, MalformedTextIsRefused) {
  for (const char* text : {"",
                           "-",
                           "yesterday",
                           "01/02/2024",
                           "2024-1-1T08:00:00Z",
                           "2023-02-29T00:00:00Z",
                           "2024-00-10T00:00:00Z",
                           "2024-04-31T00:00:00Z",
                           "2024-01-01T24:00:00Z",
                           "2024-01-01T08Z",
                           "2024-01-01T08:60:00Z",
                           "2024-01-01T08:00:61Z",
                           "2024-01-01T08:00:00.Z",
                           "2024-01-01T08:00:00123Z",
                           "2024-01-01T08:00:001Z",
                           "2024-01-01T08:00:00+5",
                           "2024-01-01T08:00:00+05:",
                           "2024-01-01T08:00:00+24:00",
                           "2024-01-01T08:00:00ZZ",
                           "2024-01-01T08:00:00 CET",
                           "2024-01-01T",
                           "1700000000s",
                           "17e",
                           "0x10",
                           "--1",
                           ".5"}) {
    EXPECT_THAT(parsed(text, in_zone("UTC")), HasSubstr("is not a time")) << text;
  }
}

TEST(Time, SizeOfANumberGivesItsUnit) {
  for (const auto& [text, time] : Examples{
           {"1704096000", "2024-01-01T08:00:00Z"},
           {"1704096000123", "2024-01-01T08:00:00.123Z"},
           {"1704096000123456", "2024-01-01T08:00:00.123456Z"},
           {"1704096000123456789", "2024-01-01T08:00:00.123456789Z"},
           {"1704096000.123456789", "2024-01-01T08:00:00.123456789Z"},
           {"1704096000123.5", "2024-01-01T08:00:00.123500Z"},
           {"1.704096000123E9", "2024-01-01T08:00:00.123Z"},
           {"1.704096e+12", "2024-01-01T08:00:00Z"},
           {"17040960005e-1", "2024-01-01T08:00:00.500Z"},
           {"100000000000", "1973-03-03T09:46:40Z"},
           {"100000000000000", "1973-03-03T09:46:40Z"},
           {"100000000000000000", "1973-03-03T09:46:40Z"},
           {"-1.5", "1969-12-31T23:59:58.500Z"},
       }) {
    EXPECT_EQ(parsed(text), time) << text;
  }
  // The last of each unit is in the year 5138.
  for (const char* text : {"99999999999", "99999999999999", "99999999999999999"}) {
    EXPECT_THAT(parsed(text), HasSubstr("outside the years")) << text;
  }
}

TEST(Time, PrecisionOverridesTheGuess) {
  EXPECT_TRUE(parse_time("1500", {})->unit_guessed);
  const auto given = parse_time("1500", {.unit = kMillisecond});
  EXPECT_EQ(given->time, 1500 * kMillisecond);
  EXPECT_FALSE(given->unit_guessed);
}

TEST(Time, ExtremesAreKeptOrRefusedButNeverWrapped) {
  EXPECT_EQ(at("9223372036854775806"), kDusk - 1);
  EXPECT_EQ(at("-9223372036854775807"), kDawn + 1);
  EXPECT_EQ(format_time(kDusk - 1), "2262-04-11T23:47:16.854775806Z");
  EXPECT_EQ(format_time(kDawn + 1), "1677-09-21T00:12:43.145224193Z");
  for (const char* text :
       {"9223372036854775807", "-9223372036854775808", "18446744073709551617", "1e99",
        "340282366920938463463374607431768211457", "0000-01-01T00:00:00Z", "9999-12-31T00:00Z"}) {
    EXPECT_THAT(parsed(text), HasSubstr("outside the years")) << text;
  }
}

TEST(Time, TextWithNoOffsetNeedsAZone) {
  EXPECT_THAT(parsed("2024-07-01 12:00:00"), HasSubstr("tz=Europe/Berlin"));
  EXPECT_EQ(parsed("2024-07-01 12:00:00", in_zone("Europe/Berlin")), "2024-07-01T10:00:00Z");
  EXPECT_EQ(parsed("2024-07-01 12:00:00Z", in_zone("Europe/Berlin")), "2024-07-01T12:00:00Z");
}

TEST(Time, SkippedTimeIsRefused) {
  EXPECT_THAT(parsed("2024-03-31T02:30:00", in_zone("Europe/Berlin")), HasSubstr("skips it"));
  EXPECT_EQ(parsed("2024-03-31T03:00:00", in_zone("Europe/Berlin")), "2024-03-31T01:00:00Z");
}

TEST(Time, RepeatedTimeIsTheReadingWithinAnHourOfNow) {
  for (const auto& [now, outcome] : Examples{
           {"2024-10-26T23:29:59Z", "refused"},
           {"2024-10-26T23:30:00Z", "2024-10-27T00:30:00Z"},
           {"2024-10-27T00:59:00Z", "2024-10-27T00:30:00Z"},
           {"2024-10-27T01:01:00Z", "2024-10-27T01:30:00Z"},
           {"2024-10-27T02:30:00Z", "2024-10-27T01:30:00Z"},
           {"2024-10-27T02:30:01Z", "refused"},
       }) {
    EXPECT_THAT(parsed("2024-10-27T02:30:00", in_zone("Europe/Berlin", now)), StartsWith(outcome))
        << now;
  }
}

TEST(Time, DateIsItsFirstMomentEvenIfMidnightIsSkippedOrRepeated) {
  EXPECT_EQ(parsed("2024-03-10", in_zone("America/Havana")), "2024-03-10T05:00:00Z");
  EXPECT_EQ(parsed("2024-11-03", in_zone("America/Havana")), "2024-11-03T04:00:00Z");
}

TEST(Time, BoundMayBeRelativeOrHaveLostItsPlusInAUrl) {
  for (const auto& [text, time] : Examples{
           {"now", "2025-01-01T00:00:00Z"},
           {"now-90m", "2024-12-31T22:30:00Z"},
           {"now+1d", "2025-01-02T00:00:00Z"},
           {"now 1h30m", "2025-01-01T01:30:00Z"},
           {"2024-07-01", "2024-06-30T22:00:00Z"},
           {"2024-07-01 12:00", "2024-07-01T10:00:00Z"},
           {"2024-07-01T12:00:00 05:30", "2024-07-01T06:30:00Z"},
           {"2024-07-01 12:00:00  0530", "2024-07-01T06:30:00Z"},
           {"2024-07-01 12:00:00 UTC", "2024-07-01T12:00:00Z"},
           {"1.704096e 09", "2024-01-01T08:00:00Z"},
           {"0", "1970-01-01T00:00:00Z"},
           {"now-", "refused"},
           {"now-5", "refused"},
           {"now--5m", "refused"},
           {"nowish", "refused"},
       }) {
    EXPECT_EQ(bound(text), time) << text;
  }
}

TEST(Time, DurationAddsItsPartsAndSaturates) {
  EXPECT_EQ(*parse_duration("1.5h"), 90 * kMinute);
  EXPECT_EQ(*parse_duration("01h05m00s"), 65 * kMinute);
  EXPECT_EQ(*parse_duration("1w1d1s1ms1us1ns"), 8 * kDay + 1'001'001'001);
  EXPECT_EQ(*parse_duration("999999999999y999999999999y"), kDusk);
  for (const char* text : {"", "5", "m", "-5m", "5 m", "5min", "1h30", "1.h"}) {
    EXPECT_FALSE(parse_duration(text)) << text;
  }
}

TEST(Time, ZoneIsANameInTheDatabaseAndNotAPath) {
  EXPECT_EQ(load_zone("Etc/GMT 5")->name(), "Etc/GMT+5");
  for (const char* name : {"", "Europe", "Mars/Olympus", "Europe/../UTC", "/UTC", "leapseconds"}) {
    EXPECT_FALSE(load_zone(name)) << name;
  }
}

TEST(Time, WriterGivesTheOffsetOfThatMoment) {
  const TimeWriter berlin(*load_zone("Europe/Berlin"), std::nullopt);
  EXPECT_EQ(written(at("2024-10-27T00:30:00Z"), berlin), "2024-10-27T02:30:00+02:00");
  EXPECT_EQ(written(at("2024-10-27T01:30:00.25Z"), berlin), "2024-10-27T02:30:00.250+01:00");
  EXPECT_EQ(written(0, {*load_zone("America/St_Johns"), {}}), "1969-12-31T20:30:00-03:30");
  EXPECT_EQ(written(-1'500'000, {Zone(), kSecond}), "-0.0015");
}

TEST(Time, AnyTimeSurvivesWritingAndParsing) {
  Random random;
  for (const char* name : {"UTC", "Europe/Amsterdam", "Africa/Monrovia", "Pacific/Kiritimati"}) {
    for (const auto unit : {std::optional<Nanos>(), {kSecond}, {kMillisecond}, {Nanos{1}}}) {
      TimeWriter writer(*load_zone(name), unit);
      std::vector<char> room(TimeWriter::kRoom);
      for (int i = 0; i < 3000; ++i) {
        const Nanos step = random.among(std::array{Nanos{1}, kMicrosecond, kSecond, kDay});
        const Nanos time = (static_cast<Nanos>(random.bits()) >> random.below(12)) / step * step;
        const std::string_view text(room.data(), writer.write(room.data(), time));
        ASSERT_EQ(parsed(text, {.unit = unit}), format_time(time)) << text;
        ASSERT_EQ(parse_time(text, {.unit = unit})->time, time) << text;
      }
    }
  }
}

}  // namespace
}  // namespace tablesalt::testing
