#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <string_view>
#include <variant>
#include <vector>

namespace tablesalt::bench {

using Time = std::chrono::sys_time<std::chrono::milliseconds>;

// Where every generated history begins.
constexpr Time kEpoch = std::chrono::sys_days(std::chrono::year(2023) / 1 / 1);

inline int64_t unix_ms(Time time) { return time.time_since_epoch().count(); }

// A number with up to three digits after the point: 21.50 is {2150, 2}.
struct Decimal {
  static constexpr std::array<double, 4> kPowersOfTen = {1, 10, 100, 1000};

  static Decimal round(double number, int places) {
    return {static_cast<int64_t>(number * kPowersOfTen[places] + (number < 0 ? -0.5 : 0.5)),
            places};
  }

  // The same double that the decimal's text parses to.
  double number() const { return static_cast<double>(digits) / kPowersOfTen[places]; }

  int64_t digits;
  int places;
};

using Value = std::variant<Decimal, double, bool, std::string_view>;

struct Reading {
  std::string_view field;
  Value value;
};

// Its views last for the call that it is passed to. No text in it needs escaping.
struct Event {
  std::string_view device;
  Time time;
  std::vector<Reading> readings;
};

using DeviceFilter = std::function<bool(std::string_view device)>;
using EventVisitor = std::function<void(const Event&)>;

// Plays the events of the chosen devices in time order. They are the same at every call, so what a
// server should answer can be worked out without keeping what it was sent.
using History = std::function<void(const DeviceFilter&, const EventVisitor&)>;

inline bool every_device(std::string_view /*device*/) { return true; }

}  // namespace tablesalt::bench
