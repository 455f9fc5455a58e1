#include "cli/demo/demo_fleet.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <string_view>
#include <utility>

#include "base/json_text.h"
#include "base/value.h"

namespace tablesalt {

struct DemoFleet::Device {
  std::string id;
  std::string_view site;
  std::string_view kind;
  std::string_view model;
  void (*report)(Device&, Nanos, Bytes&);
  uint64_t seed = 0;
  Nanos battery_dies = kDusk;
  Nanos last_report = 0;
  double energy_kwh = 0;
};

namespace {

using Device = DemoFleet::Device;

double ratio(Nanos part, Nanos whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

// From -1 to 1, and always the same for the same arguments.
double chance(uint64_t seed, int64_t step) {
  uint64_t bits = (seed + static_cast<uint64_t>(step)) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 31)) * 0xbf58476d1ce4e5b9;
  return static_cast<double>(bits >> 11) * 0x1p-52 - 1;
}

// Wanders smoothly between -1 and 1, with a new aim every `pace`.
double drift(const Device& device, Nanos time, Nanos pace) {
  const double along = ratio(time % pace, pace);
  return std::lerp(chance(device.seed + pace, time / pace),
                   chance(device.seed + pace, time / pace + 1), along * along * (3 - 2 * along));
}

// 1 in the early afternoon, and -1 twelve hours later.
double daylight(Nanos time) {
  return std::cos(2 * std::numbers::pi * ratio((time - 13 * kHour) % kDay, kDay));
}

// How busy a site is, from 0 at night to 1 on a weekday's afternoon.
double activity(Nanos time) {
  const int64_t days_since_monday = (time / kDay + 3) % 7;
  return std::clamp(0.3 + daylight(time), 0.0, 1.0) * (days_since_monday < 5 ? 1 : 0.45);
}

void append_reading(Bytes& out, std::string_view field, const Value& value) {
  out.put(',');
  append_json_string(out, field);
  out.put(':');
  append_json(out, value);
}

Value whole(double number) { return Value::decimal(std::llround(number), 0); }
Value tenths(double number) { return Value::decimal(std::llround(number * 10), 1); }
Value hundredths(double number) { return Value::decimal(std::llround(number * 100), 2); }

void report_air(Device& device, Nanos time, Bytes& out) {
  const double warmth = 1.6 * daylight(time) + 1.5 * drift(device, time, 6 * kDay) +
                        0.3 * drift(device, time, kHour) + 0.06 * drift(device, time, kMinute);
  const double crowd = activity(time) * (1 + 0.25 * drift(device, time, 40 * kMinute));
  const double days_left = ratio(device.battery_dies - time, kDay);
  append_reading(out, "temp", hundredths(21 + warmth));
  append_reading(out, "humidity", tenths(46 - 2.5 * warmth + 3 * drift(device, time, 9 * kHour)));
  append_reading(out, "co2", whole(430 + 520 * crowd + 8 * drift(device, time, 2 * kMinute)));
  append_reading(out, "battery_mv", whole(3050 - 9000 / (days_left + 12) + 9 * warmth));
}

void report_pump(Device& device, Nanos time, Bytes& out) {
  constexpr Nanos kServiceInterval = 45 * kDay;
  const double demand = 0.45 + 0.4 * activity(time) + 0.1 * drift(device, time, 2 * kHour);
  const double ripple = drift(device, time, 20 * kSecond);
  const double wear =
      ratio(static_cast<Nanos>((time + device.seed) % kServiceInterval), kServiceInterval);
  append_reading(out, "flow", tenths(120 * demand + 1.5 * ripple));
  append_reading(out, "pressure", hundredths(6.4 - 2 * demand - 0.04 * ripple));
  append_reading(out, "vibration", hundredths(1 + demand + 3 * std::pow(wear, 4) + 0.1 * ripple));
  append_reading(out, "state", Value::string(wear > 0.9 ? "service due" : "running"));
}

void report_freezer(Device& device, Nanos time, Bytes& out) {
  const double door = std::max(0.0, drift(device, time, 10 * kMinute) * activity(time) - 0.35);
  const double compressor = std::sin(2 * std::numbers::pi * ratio(time % (2 * kHour), 2 * kHour));
  append_reading(
      out, "temp",
      hundredths(-19 + 0.7 * compressor + 9 * door + 0.05 * drift(device, time, kMinute)));
  append_reading(out, "door_open", Value::boolean(door > 0));
}

void report_meter(Device& device, Nanos time, Bytes& out) {
  const double power_kw = 18 + 55 * activity(time) + 5 * drift(device, time, 3 * kDay) +
                          4 * drift(device, time, 30 * kMinute) + drift(device, time, kMinute);
  const Nanos before = std::exchange(device.last_report, time);
  device.energy_kwh += before == 0 ? 0 : power_kw * ratio(time - before, kHour);
  append_reading(out, "energy_kwh", hundredths(device.energy_kwh));
  append_reading(out, "power_kw", tenths(power_kw));
  append_reading(out, "voltage", tenths(233 - power_kw / 15 + drift(device, time, 5 * kMinute)));
}

struct Model {
  std::string_view kind;
  std::string_view name;
  int per_site;
  void (*report)(Device&, Nanos, Bytes&);
};

constexpr auto kSites = std::to_array<std::string_view>({"lyon", "oslo", "porto"});
constexpr auto kModels = std::to_array<Model>({{"air", "AQ-200", 3, report_air},
                                               {"freezer", "FZ-40", 2, report_freezer},
                                               {"meter", "EM-3", 1, report_meter},
                                               {"pump", "CP-75", 2, report_pump}});
constexpr std::string_view kSilentDevice = "oslo/air-2";

}  // namespace

DemoFleet::DemoFleet(Nanos now) {
  for (const std::string_view site : kSites) {
    for (const Model& model : kModels) {
      for (int number = 1; number <= model.per_site; ++number) {
        const std::string id = fmt::format("{}/{}-{}", site, model.kind, number);
        const auto place = static_cast<int64_t>(devices_.size());
        const Nanos life = id == kSilentDevice ? -3 * kDay : (270 - 7 * place) * kDay;
        devices_.push_back({.id = id,
                            .site = site,
                            .kind = model.kind,
                            .model = model.name,
                            .report = model.report,
                            .seed = std::hash<std::string>()(id),
                            .battery_dies = model.kind == "air" ? now + life : kDusk});
      }
    }
  }
}

DemoFleet::~DemoFleet() = default;

Bytes DemoFleet::labels() const {
  Bytes out;
  for (const Device& device : devices_) {
    out.append(fmt::format(R"({{"device":"{}","labels":{{"site":"{}","kind":"{}","model":"{}"}}}})",
                           device.id, device.site, device.kind, device.model));
    out.put('\n');
  }
  return out;
}

void DemoFleet::append_events(Bytes& out, Nanos time) {
  const std::string lead = fmt::format(R"({{"ts":{})", time / kMillisecond);
  for (Device& device : devices_) {
    if (time < device.battery_dies) {
      out.append(lead);
      append_reading(out, "device", Value::string(device.id));
      device.report(device, time, out);
      out.append("}\n");
    }
  }
}

}  // namespace tablesalt
