#include "bench/workload/trips.h"

#include <fmt/core.h>

#include <cmath>
#include <random>
#include <utility>

#include "bench/workload/random.h"

namespace tablesalt::bench {
namespace {

constexpr size_t kZones = 265;
constexpr double kSkew = 0.7;

std::vector<Reading> trip_readings(Random& random) {
  double miles = 0.3 + 12 * random.uniform() * random.uniform();
  return {{"miles", Decimal::round(miles, 2)},
          {"fare", Decimal::round(3 + 2.5 * miles + 4 * random.uniform(), 2)},
          {"riders", Decimal::round(1 + 3 * random.uniform(), 0)}};
}

// Each day has its own seed, so a long history holds the same days as a short one.
void play_day(int day, size_t trips, const DeviceFilter& chosen, const EventVisitor& visit) {
  std::vector<std::string> zones;
  std::vector<double> weights;
  for (size_t rank = 0; rank < kZones; ++rank) {
    zones.push_back(Trips::zone(rank));
    weights.push_back(std::pow(rank + 1, -kSkew));
  }
  std::discrete_distribution<size_t> pick_zone(weights.begin(), weights.end());
  Random random(day);
  auto gap = std::chrono::milliseconds(std::chrono::days(1)) / static_cast<int64_t>(trips);
  for (int64_t trip = 0; std::cmp_less(trip, trips); ++trip) {
    auto jitter = static_cast<int64_t>(random() % gap.count());
    Event event{zones[pick_zone(random)],
                kEpoch + std::chrono::days(day) + gap * trip + std::chrono::milliseconds(jitter),
                trip_readings(random)};
    if (chosen(event.device)) {
      visit(event);
    }
  }
}

}  // namespace

std::string Trips::zone(size_t rank) {
  constexpr size_t kStride = 101;  // Shares no factor with kZones, so every id comes once.
  return fmt::format("zone{:03}", 1 + rank * kStride % kZones);
}

History Trips::history() const {
  return [trips = *this](const DeviceFilter& chosen, const EventVisitor& visit) {
    for (int day = trips.first_day; day < trips.first_day + trips.days; ++day) {
      play_day(day, trips.per_day, chosen, visit);
    }
  };
}

}  // namespace tablesalt::bench
