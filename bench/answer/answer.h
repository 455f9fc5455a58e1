#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "bench/workload/event.h"

namespace tablesalt::bench {

// One value of an answer. Names are hashed so that ten million points stay cheap to sort.
struct Point {
  uint64_t series;
  Time time;
  double value;
};

// Any server's answer to any query, in one form. An aggregate's points have no device, and the
// time of their bucket's start.
using Answer = std::vector<Point>;

uint64_t series_of(std::string_view device, std::string_view field);

// The number that stands for a string in a Point.
double text_value(std::string_view text);

// By series, then time.
void sort_points(Answer& answer);

struct Leeway {
  double relative_error = 0;
  bool any_time = false;
};

// Enough for a sum taken in another order, and too little to hide one wrong digit of a reading.
constexpr double kRoundingError = 1e-10;

// Throws at the first difference. `expected` must be sorted.
void compare(Answer actual, const Answer& expected, Leeway leeway);

}  // namespace tablesalt::bench
