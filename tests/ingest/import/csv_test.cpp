#include "tests/ingest/import/imported.h"
#include "tests/support/random.h"

namespace tablesalt::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::ElementsAreArray;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

TEST(ImportCsv, EveryWayOfSavingGivesTheSameEvents) {
  for (const std::string_view text : {
           "device,time,kwh,code\na,2024-01-31 08:00,1234.5,0042\nb,2024-01-31 09:00,,7\n",
           "\xef\xbb\xbf"
           "device,time,kwh,code\r\na,2024-01-31 08:00,1234.5,0042\r\nb,2024-01-31 09:00,NA,7",
           "device\ttime\tkwh\tcode\ra\t2024-01-31 08:00\t1234.5\t0042\rb\t2024-01-31 09:00\t\t7\r",
           "sep=;\nDevice ID;Date;Time;kwh;code\na;31.01.2024;8:00;1.234,5;0042\n"
           "b;31.01.2024;9:00;#N/A;7\n;;;;\n",
           "Meters\nDate,2024-02-01\n\n DEVICE , Timestamp ,kwh,code,,\n"
           "a, 1/31/2024 8:00 AM, \"1,234.5\",\"0042\",,\n  \nb,1/31/2024 9:00 AM,n/a,7,,\n",
           "year|month|day|hour|kwh|code|device\n2024|1|31|8|1\u00a0234,5|0042|a\n"
           "year|month|day|hour|kwh|code|device\n2024|1|31|9|NaN|7|b\n",
       }) {
    const Imported imported(text);
    EXPECT_THAT(imported.events, ElementsAre(R"(a 2024-01-31T08:00:00Z,"kwh":1234.5,"code":"0042")",
                                             R"(b 2024-01-31T09:00:00Z,"code":7)"))
        << text;
    EXPECT_THAT(imported.refusals, IsEmpty()) << text;
  }
}

TEST(ImportCsv, AQuoteInARowDoesNotChangeItsOtherCells) {
  Random random;
  for (const char delimiter : {',', '\t', ';'}) {
    std::string plain = fmt::format("device{0}ts{0}a{0}b\n", delimiter);
    std::string quoted = plain;
    for (int row = 0; row < 500; ++row) {
      std::string rest = fmt::format("{0}{1}{0}", delimiter, 1706688000 + row);
      for (size_t left = random.below(8); left > 0; --left) {
        rest += random.pick({"1", "x", " ", "\t", {"\0", 1}, {&delimiter, 1}});
      }
      rest += random.pick({"\n", "\r\n", "\r"});
      plain += "d" + rest;
      quoted += "\"d\"" + rest;
    }
    const Imported expected(quoted);
    const Imported imported(plain);
    EXPECT_GT(expected.events.size(), 50);
    EXPECT_EQ(imported.events, expected.events);
    EXPECT_EQ(imported.refusals, expected.refusals);
  }
}

TEST(ImportCsv, CellsBecomeNumbersOnlyWhereNothingIsLost) {
  for (const auto& [cell, json] : std::initializer_list<std::pair<const char*, const char*>>{
           {".20", "0.20"},
           {"+5", "5"},
           {"\u22123.5", "-3.5"},
           {"021.5", "21.5"},
           {"1.5E+03", "1.5E+03"},
           {"1'234.5", "1234.5"},
           {"18446744073709551615", "18446744073709551615"},
           {"TRUE", "true"},
           {"89014103211118510720", R"("89014103211118510720")"},
           {"1e999", R"("1e999")"},
           {"192.168.100.200", R"("192.168.100.200")"},
           {"12 kg", R"("12 kg")"},
           {"5\" pipe", R"("5\" pipe")"},
           {"-", R"("-")"},
       }) {
    EXPECT_THAT(Imported(fmt::format("device,ts,v\na,1706688000,{}", cell)).events,
                ElementsAre(fmt::format(R"(a 2024-01-31T08:00:00Z,"v":{})", json)));
  }
}

TEST(ImportCsv, UsualSpellingsOfATimeAreRead) {
  for (const char* time :
       {"2024-01-31T21:30:00+01:00", "2024/01/31 20:30", "31/01/2024 20:30:00", "1/31/24 8:30 PM",
        "31.1.24 20.30", "31-Jan-24 20:30", "January 31, 2024 8:30 pm", "20240131T203000Z",
        "Wed, 31 Jan 2024 20:30:00 GMT", "202401312030", "2024-01-31 15:30:00 -0500",
        "1706733000000"}) {
    EXPECT_THAT(Imported(fmt::format("device;time\na;{}", time)).times,
                ElementsAre("2024-01-31T20:30:00Z"))
        << time;
  }
  EXPECT_THAT(Imported("device;time\na;2024-01-31 24:00\na;1/31/2024 12:00:01,25 AM").times,
              ElementsAre("2024-02-01T00:00:00Z", "2024-01-31T00:00:01.250Z"));
}

TEST(ImportCsv, WhatIsAmbiguousStopsItAndNamesTheFlag) {
  EXPECT_THAT(stop_of("device,time\na,01/02/2024"), HasSubstr("--time-format"));
  EXPECT_THAT(stop_of("device,time\na,24/01/15"), HasSubstr("--time-format"));
  EXPECT_THAT(stop_of("device,time\na,13/02/2024\na,02/14/2024"), HasSubstr("different orders"));
  EXPECT_THAT(stop_of("device,time\na,45322.5"), HasSubstr("day number"));
  EXPECT_THAT(stop_of("device,time\na,2024-01-31 08:00", {}), HasSubstr("--tz"));
  EXPECT_THAT(stop_of("device;time;v\na;2024-01-31;1.234"), HasSubstr("--decimal"));
  EXPECT_THAT(stop_of("device,time,v\na,2024-01-31,\"1,234\""), HasSubstr("--decimal"));
  EXPECT_THAT(stop_of("device,time,v\na,2024-01-31,caf\xe9\n"),
              AllOf(HasSubstr("line 2"), HasSubstr("--encoding")));
  EXPECT_THAT(stop_of("device,when\na,2024-01-31"), HasSubstr("--time-column"));
  EXPECT_THAT(stop_of("station,time\na,2024-01-31"), HasSubstr("--device-column"));
}

TEST(ImportCsv, FlagsSettleIt) {
  const ImportOptions options{.device_column = "station",
                              .device_prefix = "acme/",
                              .time_columns = {"tag", "uhr"},
                              .time_format = "%d/%m/%Y %Hh%M",
                              .zone = "Europe/Berlin",
                              .encoding = "windows-1252",
                              .missing = {"-999"},
                              .delimiter = "!",
                              .decimal = ","};
  EXPECT_THAT(
      Imported("Station!Tag!Uhr!v!w\nK\xf6ln!01/02/2024!08h30!1.234!-999\n", options).events,
      ElementsAre(R"(acme/Köln 2024-02-01T07:30:00Z,"v":1234)"));
}

TEST(ImportCsv, ALateRowSettlesTheEarlyOnes) {
  std::string text = "device;time;v\n";
  for (int i = 0; i < 20'000; ++i) {
    text += fmt::format("é{};01/02/2024;1.234\r\n", i);
  }
  const Imported imported(text + "z;13/02/2024;0,5\n");
  EXPECT_EQ(imported.events.front(), R"(é0 2024-02-01T00:00:00Z,"v":1234)");
  EXPECT_EQ(imported.lines.back(), 20'002);
}

TEST(ImportCsv, ABadRowCostsItselfAndHasItsLine) {
  const Imported imported(
      "device,time,note\n"
      "a,2024-01-01,\"two\nlines\"\n"
      "b,2024-01-01,\"never closed\n"
      "c,2024-01-01,\"fine\"\n"
      "d,2024-02-30,x\n"
      ",2024-01-01,x\n"
      "e,2024-01-01,1,5\n"
      "f,2024-0");
  EXPECT_THAT(imported.events, ElementsAre(R"(a 2024-01-01T00:00:00Z,"note":"two\nlines")",
                                           R"(c 2024-01-01T00:00:00Z,"note":"fine")"));
  EXPECT_THAT(imported.refusals,
              ElementsAre("4: a quote is not closed", StartsWith("6: \"2024-02-30\" is not a time"),
                          "7: the device is missing", StartsWith("8: the header has 3"),
                          AllOf(StartsWith("9: "), HasSubstr("cut off"))));
}

TEST(ImportCsv, TextAmongNumbersIsKeptWithARemark) {
  const Imported imported("device,time,v\na,2024-01-01,1\na,2024-01-02,ERR\na,2024-01-03,3");
  EXPECT_EQ(imported.events.at(1), R"(a 2024-01-02T00:00:00Z,"v":"ERR")");
  EXPECT_THAT(imported.remarks, ElementsAre(StartsWith("3: \"ERR\" is kept as text")));
}

TEST(ImportCsv, BracketsMeanMinusOnlyAmongNumbers) {
  EXPECT_THAT(
      Imported("device,ts,v,note\na,2024-01-01,(3.5),(3)\nb,2024-01-01,2-,\nc,2024-01-01,1,ok")
          .events,
      ElementsAre(R"*(a 2024-01-01T00:00:00Z,"v":-3.5,"note":"(3)")*",
                  R"(b 2024-01-01T00:00:00Z,"v":-2)",
                  R"(c 2024-01-01T00:00:00Z,"v":1,"note":"ok")"));
}

TEST(ImportCsv, ColumnsWithoutANameOfTheirOwnGetOne) {
  EXPECT_THAT(Imported(",device,time,v,v,seq\n0,a,2024-01-01,1,2,9").events,
              ElementsAre(R"(a 2024-01-01T00:00:00Z#9,"column_1":0,"v":1,"v_2":2)"));
}

// Berlin's clocks went from 03:00 back to 02:00 on that day, at 01:00 UTC.
void expect_utc(std::initializer_list<const char*> clocks,
                const std::vector<std::string>& expected) {
  std::string text = "time\n";
  for (const char* clock : clocks) {
    text += fmt::format("2024-10-27 {}\n", clock);
  }
  std::vector<std::string> times = Imported(text, {.device = "a", .zone = "Europe/Berlin"}).times;
  for (std::string& time : times) {
    time = time.substr(11, 5);
  }
  EXPECT_THAT(times, ElementsAreArray(expected)) << text;
}

TEST(ImportCsv, RowOrderPlacesTheRepeatedHour) {
  expect_utc({"01:30", "02:00", "02:30", "02:00", "02:30", "03:00"},
             {"23:30", "00:00", "00:30", "01:00", "01:30", "02:00"});
  expect_utc({"03:00", "02:30", "02:00", "02:30", "02:00", "01:30"},
             {"02:00", "01:30", "01:00", "00:30", "00:00", "23:30"});
  expect_utc({"01:00", "02:00", "02:00", "03:00"}, {"23:00", "00:00", "01:00", "02:00"});
  expect_utc({"01:00", "01:00", "02:00", "02:00", "02:00", "02:00"},
             {"23:00", "23:00", "00:00", "00:00", "01:00", "01:00"});
  expect_utc({"01:50", "02:00", "02:00", "02:10"}, {"23:50", "00:00", "00:00", "00:10"});
}

TEST(ImportCsv, ASkippedTimeIsABadRow) {
  EXPECT_THAT(Imported("device,time\na,2024-03-31 02:30", {.zone = "Europe/Berlin"}).refusals,
              ElementsAre(HasSubstr("a clock change skips it")));
}

}  // namespace
}  // namespace tablesalt::testing
