#include "bench/answer/answer.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "bench/require.h"

namespace tablesalt::bench {
namespace {

constexpr std::hash<std::string_view> kHash;

bool matches(const Point& actual, const Point& expected, Leeway leeway) {
  double allowed = leeway.relative_error * std::max(1.0, std::abs(expected.value));
  return actual.series == expected.series && (leeway.any_time || actual.time == expected.time) &&
         std::abs(actual.value - expected.value) <= allowed;
}

}  // namespace

uint64_t series_of(std::string_view device, std::string_view field) {
  return 31 * kHash(device) + kHash(field);
}

double text_value(std::string_view text) { return static_cast<uint32_t>(kHash(text)); }

void sort_points(Answer& answer) {
  std::ranges::sort(
      answer, {}, [](const Point& point) { return std::pair(point.series, unix_ms(point.time)); });
}

void compare(Answer actual, const Answer& expected, Leeway leeway) {
  require(actual.size() == expected.size(), "got {} values, expected {}", actual.size(),
          expected.size());
  sort_points(actual);
  for (size_t i = 0; i < actual.size(); ++i) {
    const Point& got = actual[i];
    const Point& wanted = expected[i];
    require(matches(got, wanted, leeway), "got {} at {} ms{}, expected {} at {} ms", got.value,
            unix_ms(got.time), got.series == wanted.series ? "" : " of another device or field",
            wanted.value, unix_ms(wanted.time));
  }
}

}  // namespace tablesalt::bench
