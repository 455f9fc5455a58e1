#include "base/time_parser.h"
#include "base/time_writer.h"
#include "query/aggregate/buckets.h"
#include "tests/fuzz/require.h"

namespace tablesalt::testing {
namespace {

void check_time(Nanos time, const Zone& zone) {
  require(time > kDawn && time < kDusk, "a parsed time lies between the extremes");
  for (const auto unit : {std::optional<Nanos>(), {kSecond}, {kMicrosecond}, {Nanos{1}}}) {
    std::array<char, TimeWriter::kRoom> room{};
    const std::string_view text(room.data(), TimeWriter(zone, unit).write(room.data(), time));
    const auto again = parse_time(text, {.unit = unit});
    require(again && again->time == time, "a time survives writing and parsing");
  }
  for (const char* every : {"7m", "1h", "5h", "1w", "1mo"}) {
    require(Buckets::parse(every, zone)->containing(time).contains(time),
            "a time lies in its bucket");
  }
}

void check(std::string_view text, const Zone& zone) {
  const TimeContext context{1'729'990'800 * kSecond, zone};  // Berlin's clocks have just gone back
  const auto bound = parse_time_bound(text, context);
  if (const auto parsed = parse_time(text, context)) {
    check_time(parsed->time, zone);
    require(bound && *bound == parsed->time, "a read takes any time that a write does");
  }
  const auto length = parse_duration(text);
  require(!length || *length >= 0, "a duration is not negative");
}

}  // namespace
}  // namespace tablesalt::testing

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using tablesalt::load_zone;
  static const std::array zones = {*load_zone("UTC"), *load_zone("Europe/Berlin"),
                                   *load_zone("Pacific/Apia"), *load_zone("America/St_Johns")};
  for (const tablesalt::Zone& zone : zones) {
    tablesalt::testing::check({data, size}, zone);
  }
  return 0;
}
