#pragma once

#include <cstddef>
#include <string>

#include "bench/workload/event.h"

namespace tablesalt::bench {

// Taxi trips at a steady pace, whose device is the zone of the pickup. The 265 zones are as skewed
// as Zipf's law with an exponent of 0.7: the busiest has about 7% of the trips.
struct Trips {
  size_t per_day;
  int first_day;
  int days;

  // The zone of that rank, from 0 for the busiest. Ids say nothing about rank.
  static std::string zone(size_t rank);

  History history() const;
};

}  // namespace tablesalt::bench
