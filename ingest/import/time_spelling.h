#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"

// Turns times as people and spreadsheets write them into text for base/time_parser.h.
namespace tablesalt {

enum class DateOrder : uint8_t { year_first, day_first, month_first };
inline constexpr std::array<DateOrder, 3> kDateOrders = {
    DateOrder::year_first, DateOrder::day_first, DateOrder::month_first};

class IsoTime {
 public:
  static constexpr size_t kRoom = 64;

  std::string_view text() const { return {text_.data(), size_}; }
  bool needs_zone() const { return needs_zone_; }

  // Reads the likes of `31.01.2027 8:00`, `1/31/27 8:00 PM`, `31 Jan 2027`, `2027 1 31 8` and
  // `20270131`. `order` is that of a date of bare numbers that does not start with four digits.
  static std::optional<IsoTime> from_usual(std::string_view text, DateOrder order);

  // `format` is as for strptime. Seconds may always have a fraction, kept to microseconds.
  static std::optional<IsoTime> from_format(std::string_view text, const std::string& format);

 private:
  std::array<char, kRoom> text_{};
  size_t size_ = 0;
  bool needs_zone_ = false;
};

// Reads a Unix time from the year 2000 on. A smaller number is more likely an uptime or a
// spreadsheet's count of days.
std::optional<Nanos> plausible_unix_time(std::string_view text);

}  // namespace tablesalt
