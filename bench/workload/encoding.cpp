#include "bench/workload/encoding.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <span>

#include "bench/workload/random.h"

namespace tablesalt::bench {
namespace {

// By hand, because the largest workload has over 400 million of these.
void append(Decimal decimal, std::string& out) {
  std::array<char, 24> text;
  char* end = text.data() + text.size();
  char* start = end;
  uint64_t rest = std::abs(decimal.digits);
  for (int place = 0; rest > 0 || place <= decimal.places; ++place, rest /= 10) {
    if (place == decimal.places && place > 0) {
      *--start = '.';
    }
    *--start = static_cast<char>('0' + rest % 10);
  }
  if (decimal.digits < 0) {
    *--start = '-';
  }
  out.append(start, end - start);
}

void append(double number, std::string& out) {
  fmt::format_to(std::back_inserter(out), "{}", number);
}

void append(bool truth, std::string& out) { out += truth ? "true" : "false"; }

void append(std::string_view text, std::string& out) {
  out += '"';
  out += text;
  out += '"';
}

void append_value(const Value& value, std::string& out) {
  std::visit([&](auto held) { append(held, out); }, value);
}

// Leaves a comma after every member. Neighbours named `group.x` and `group.y` share an object.
void append_members(std::span<const Reading> members, std::string& out) {
  for (size_t i = 0; i < members.size(); ++i) {
    std::string_view name = members[i].field;
    std::string_view group = name.substr(0, name.find('.') + 1);
    if (!group.empty() && (i == 0 || !members[i - 1].field.starts_with(group))) {
      append(group.substr(0, group.size() - 1), out);
      out += ":{";
    }
    append(name.substr(group.size()), out);
    out += ':';
    append_value(members[i].value, out);
    if (!group.empty() && (i + 1 == members.size() || !members[i + 1].field.starts_with(group))) {
      out += '}';
    }
    out += ',';
  }
}

void append_json(const Event& event, const Value& time, bool shuffled, std::string& out) {
  std::array<Reading, 2> key = {{{"device", event.device}, {"ts", time}}};
  out += '{';
  if (shuffled) {
    std::vector<Reading> members = event.readings;
    members.insert(members.end(), key.begin(), key.end());
    std::ranges::shuffle(members, Random(unix_ms(event.time)));
    append_members(members, out);
  } else {
    append_members(key, out);
    append_members(event.readings, out);
  }
  out.back() = '}';
}

void append_line_protocol(const Event& event, std::string& out) {
  out.append("m,device=").append(event.device) += ' ';
  for (const Reading& reading : event.readings) {
    out.append(reading.field) += '=';
    append_value(reading.value, out);
    out += ',';
  }
  out.back() = ' ';
  append(Decimal{unix_ms(event.time), 0}, out);
}

void append_csv(const Event& event, std::string& out) {
  out.append(event.device).append(",").append(rfc3339(event.time));
  for (const Reading& reading : event.readings) {
    out += ',';
    append_value(reading.value, out);
  }
}

}  // namespace

std::string rfc3339(Time time) {
  auto midnight = std::chrono::floor<std::chrono::days>(time);
  std::chrono::year_month_day date(midnight);
  std::chrono::hh_mm_ss clock(time - midnight);
  return fmt::format("{}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                     clock.subseconds().count());
}

std::string json_object(std::span<const Reading> members) {
  std::string object = "{";
  append_members(members, object);
  object.back() = '}';
  return object;
}

void encode(const Event& event, Encoding encoding, std::string& out) {
  if (encoding == Encoding::kLineProtocol) {
    append_line_protocol(event, out);
  } else if (encoding == Encoding::kCsv) {
    append_csv(event, out);
  } else if (encoding == Encoding::kJsonWithTextTimes) {
    append_json(event, std::string_view(rfc3339(event.time)), false, out);
  } else {
    append_json(event, Decimal{unix_ms(event.time), 0}, encoding == Encoding::kJsonWithShuffledKeys,
                out);
  }
  out += '\n';
}

}  // namespace tablesalt::bench
