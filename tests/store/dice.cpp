#include "tests/store/dice.h"

#include <algorithm>
#include <array>

namespace tablesalt::testing {
namespace {

constexpr std::array kFields{"a", "gps.lat", "gps.lon", "state", "temp", "temperature"};

}  // namespace

std::string Dice::bytes(size_t size) {
  std::string text(size, '\0');
  std::ranges::generate(text, [&] { return static_cast<char>(bits()); });
  return text;
}

int64_t Dice::integer() {
  constexpr std::array<int64_t, 7> kEdges{INT64_MIN,      INT64_MAX,      -1, 0, kMantissaLimit - 1,
                                          kMantissaLimit, -kMantissaLimit};
  const auto number = static_cast<int64_t>(bits());
  return one_in(4) ? kEdges[below(kEdges.size())] : number >> below(64);
}

Cell Dice::cell() {
  const int64_t number = integer();
  switch (below(8)) {
    case 0:
      return Value::decimal(number, 0);
    case 1:
      return Value::decimal(number % kMantissaLimit, static_cast<int>(below(kMaxScale + 1)));
    case 2:
      return Value::real(static_cast<double>(number) / -7e200);
    case 3:
      return Value{Type::large, number | INT64_MIN};
    case 4:
      return Value::boolean(number > 0);
    case 5:
      return Value::string(bytes(below(one_in(8) ? 300 : 4)));
    default:
      return Value::decimal(number % 1000, static_cast<int>(below(3)));
  }
}

std::string Dice::device() {
  constexpr std::array kPrefixes{"d", "d/", "é"};
  const size_t number = below(devices_);
  return number == 5 ? std::string(kMaxDeviceBytes, 'x')
                     : fmt::format("{}{}", kPrefixes[number % 3], number / 2);
}

Nanos Dice::time() { return (static_cast<Nanos>(below(times_)) - times_ / 4) * kMillisecond; }

RowKey Dice::key() {
  RowKey key{device(), time(), one_in(8) ? below(3) : 0};
  if (one_in(500)) {
    key.time = one_in(2) ? kDawn + 1 : kDusk - 1;
    key.seq = one_in(2) ? UINT32_MAX : 0;
  }
  return key;
}

Events Dice::events(size_t count) {
  Events made(count);
  for (auto& [row_key, cells] : made) {
    row_key = key();
    for (size_t field = 0; field < kFields.size(); ++field) {
      if (one_in(2 + field * field)) {
        cells[kFields[field]] = cell();
      }
    }
  }
  return made;
}

Rows Dice::rows(size_t most) {
  Rows made;
  add(made, events(most));
  return without_marks(std::move(made));
}

Selection Dice::selection() {
  Selection made;
  if (one_in(4)) {
    made.devices.narrow_to({device(), device(), "absent", device()});
  }
  if (one_in(4)) {
    made.devices.narrow_to_prefix(device().substr(0, 2));
  }
  if (one_in(6)) {
    made.devices.narrow_from(device());
  }
  if (one_in(6)) {
    made.devices.narrow_before(device());
  }
  made.from = one_in(3) ? time() : kDawn;
  made.to = one_in(3) ? time() : kDusk;
  if (one_in(3)) {
    made.fields = FieldSet::none();
    for (size_t i = below(3); i > 0; --i) {
      made.fields.add_pattern(one_in(3) ? "gps.*" : kFields[below(kFields.size())]);
    }
  }
  return made;
}

}  // namespace tablesalt::testing
