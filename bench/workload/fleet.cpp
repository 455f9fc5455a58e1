#include "bench/workload/fleet.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <span>
#include <tuple>

#include "bench/workload/random.h"

namespace tablesalt::bench {
namespace {

using std::chrono::milliseconds;

struct Walk {
  std::string_view group;
  std::string_view name;
  double middle;
  double reach;  // The start is uniform within this of the middle.
  double step;   // The standard deviation of a step.
  int places;
  bool only_rises = false;
};

constexpr std::array<Walk, 10> kWalks = {{
    {"air", "temp", 21, 8, 0.05, 2},
    {"air", "humidity", 45, 20, 0.2, 1},
    {"air", "pressure", 1005, 15, 0.03, 2},
    {"air", "co2", 600, 200, 4, 0},
    {"air", "pm25", 12, 8, 0.4, 1},
    {"power", "voltage", 230, 4, 0.15, 1},
    {"power", "current", 4, 3, 0.01, 3},
    {"power", "rssi", -70, 15, 0.8, 0},
    {"power", "battery", 80, 20, 0.01, 0},
    {"power", "energy", 5000, 4000, 0.01, 3, true},
}};

constexpr std::array<std::string_view, 6> kStates = {"idle",    "warming up", "running",
                                                     "cooling", "fault E17",  "maintenance"};
constexpr size_t kDevicesPerSite = 100;

const Walk& walk_of(size_t field) { return kWalks[field % kWalks.size()]; }

std::string field_name(const Fleet& fleet, size_t field) {
  const Walk& walk = walk_of(field);
  if (fleet.content == Content::kNested) {
    return fmt::format("{}.{}", walk.group, walk.name);
  }
  return field < kWalks.size() ? std::string(walk.name)
                               : fmt::format("{}_{}", walk.name, field / kWalks.size());
}

// Picking from a pool of normal numbers is several times faster than drawing each one. The pool is
// symmetric, so that the walks do not drift.
std::vector<float> normal_pool() {
  Random random(0);
  std::normal_distribution<float> normal;
  std::vector<float> pool;
  while (pool.size() < 1 << 16) {
    float number = normal(random);
    pool.insert(pool.end(), {number, -number});
  }
  return pool;
}

struct Device {
  std::string id;
  milliseconds offset;
  Random random;
};

// In the order in which they report. No offset is 0, so no event lies on the edge of a bucket,
// which tablesalt gives to the later bucket and the peer to the earlier.
std::vector<Device> choose_devices(const Fleet& fleet, const DeviceFilter& chosen) {
  std::vector<Device> devices;
  for (size_t index = 0; index < fleet.devices; ++index) {
    if (std::string id = fleet.device(index); chosen(id)) {
      Random random(index + 1);
      milliseconds offset(1 + random() % (milliseconds(Fleet::kTick).count() - 1));
      devices.push_back({std::move(id), offset, random});
    }
  }
  std::ranges::sort(devices, {}, [](const Device& each) { return std::tie(each.offset, each.id); });
  return devices;
}

class Simulation {
 public:
  Simulation(const Fleet& fleet, const DeviceFilter& chosen)
      : fleet_(fleet), devices_(choose_devices(fleet, chosen)), names_(fleet.field_names()) {
    for (Device& device : devices_) {
      for (size_t field = 0; field < fleet.fields; ++field) {
        const Walk& walk = walk_of(field);
        levels_.push_back(walk.middle + walk.reach * (2 * device.random.uniform() - 1));
      }
    }
  }

  void play(const EventVisitor& visit) {
    for (Time tick = kEpoch; tick < fleet_.end(); tick += Fleet::kTick) {
      for (size_t i = 0; i < devices_.size(); ++i) {
        event_.device = devices_[i].id;
        event_.time = tick + devices_[i].offset;
        take_readings(devices_[i].random,
                      std::span(levels_).subspan(i * fleet_.fields, fleet_.fields));
        visit(event_);
      }
    }
  }

 private:
  void take_readings(Random& random, std::span<double> levels) {
    event_.readings.clear();
    for (size_t field = 0; field < levels.size(); ++field) {
      const Walk& walk = walk_of(field);
      double step = walk.step * normal_[static_cast<uint16_t>(random())];
      levels[field] += walk.only_rises ? std::abs(step) : step;
      if (fleet_.content != Content::kSparse || field == 0 || random() % 4 != 0) {
        event_.readings.push_back({names_[field], value_of(field, levels[field])});
      }
    }
    if (fleet_.content == Content::kInventedNames) {
      invented_name_ = fmt::format("tag_{:016x}", random());
      event_.readings.push_back({invented_name_, Decimal{1, 0}});
    }
  }

  Value value_of(size_t field, double level) const {
    const Walk& walk = walk_of(field);
    if (fleet_.content == Content::kFullPrecision) {
      return level;
    }
    if (fleet_.content == Content::kText || fleet_.content == Content::kBooleans) {
      auto band = static_cast<size_t>(std::abs(level) / (4 * walk.step));
      return fleet_.content == Content::kText && field % 2 == 0
                 ? Value(kStates[band % kStates.size()])
                 : Value(band % 2 == 0);
    }
    return Decimal::round(level, walk.places);
  }

  Fleet fleet_;
  std::vector<Device> devices_;
  std::vector<float> normal_ = normal_pool();
  std::vector<std::string> names_;
  std::vector<double> levels_;  // Where each walk stands, device by device.
  std::string invented_name_;
  Event event_;
};

}  // namespace

std::string Fleet::device(size_t index) const {
  size_t sites = std::max<size_t>(1, devices / kDevicesPerSite);
  return fmt::format("site{:02}/dev{:07}", index % sites, index);
}

std::vector<std::string> Fleet::field_names() const {
  std::vector<std::string> names(fields);
  for (size_t field = 0; field < fields; ++field) {
    names[field] = field_name(*this, field);
  }
  return names;
}

History Fleet::history() const {
  return [fleet = *this](const DeviceFilter& chosen, const EventVisitor& visit) {
    Simulation(fleet, chosen).play(visit);
  };
}

}  // namespace tablesalt::bench
