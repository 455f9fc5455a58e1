#include "base/time_parser.h"

#include <cstdlib>
#include <string>

#include "base/value.h"

namespace tablesalt {
namespace {

// Text that is taken from the front.
class Text {
 public:
  explicit Text(std::string_view text) : rest_(text) {}

  bool done() const { return rest_.empty(); }
  bool at_digit() const { return !done() && is_digit(rest_.front()); }

  // Takes the next character if it is one of these.
  template <typename... Chars>
  bool take(Chars... choices) {
    if (done() || ((rest_.front() != choices) && ...)) {
      return false;
    }
    rest_.remove_prefix(1);
    return true;
  }

  bool take_word(std::string_view word) {
    const bool found = rest_.starts_with(word);
    rest_.remove_prefix(found ? word.size() : 0);
    return found;
  }

  int take_digit() {
    const int digit = rest_.front() - '0';
    rest_.remove_prefix(1);
    return digit;
  }

  // Takes exactly `width` digits that make at most `most`.
  bool take_number(int width, int most, int& number) {
    for (number = 0; width > 0 && at_digit(); --width) {
      number = number * 10 + take_digit();
    }
    return width == 0 && number <= most;
  }

 private:
  std::string_view rest_;
};

// Takes the digits after a decimal point as billionths.
int64_t take_billionths(Text& text) {
  int64_t billionths = 0;
  for (int place = 8; text.at_digit(); --place) {
    billionths += text.take_digit() * (place >= 0 ? kPowersOfTen[place] : 0);
  }
  return billionths;
}

Error not_a_time(std::string_view text) {
  return {Code::bad_time, "{} is not a time; write it like 2027-01-01T08:00:00Z, or as a Unix time",
          excerpt(text)};
}

Result<ParsedTime> within_range(__int128 time, bool unit_guessed, std::string_view text,
                                const TimeContext& context) {
  if (!context.clamp && (time <= kDawn || time >= kDusk)) {
    return Error(Code::bad_time, "the time {} is outside the years 1678 to 2261", excerpt(text));
  }
  return ParsedTime{saturate(time), unit_guessed};
}

// A number without its sign. Digits past the ninth decimal place are dropped.
struct Magnitude {
  uint64_t whole = 0;
  int64_t billionths = 0;
};

constexpr uint64_t kHuge = std::numeric_limits<uint64_t>::max();

// Some JSON writers print a time as 1.7987616E9. It is shifted in decimal, to stay exact.
std::string without_exponent(std::string_view digits, int exponent) {
  const size_t point = std::min(digits.find('.'), digits.size());
  std::string shifted(std::abs(exponent) + 1, '0');
  const size_t new_point = shifted.size() + point + exponent;
  shifted.append(digits.substr(0, point)).append(digits.substr(std::min(point + 1, digits.size())));
  shifted.resize(std::max(shifted.size(), new_point + 1), '0');
  return shifted.insert(new_point, ".");
}

std::optional<Magnitude> parse_magnitude(std::string_view digits) {
  Text text(digits);
  Magnitude number;
  if (!text.at_digit()) {
    return std::nullopt;
  }
  while (text.at_digit()) {
    const int digit = text.take_digit();
    number.whole = number.whole < kHuge / 10 ? number.whole * 10 + digit : kHuge;
  }
  if (text.take('.')) {
    number.billionths = take_billionths(text);
  }
  if (text.done()) {
    return number;
  }
  if (!text.take('e', 'E')) {
    return std::nullopt;
  }
  const int sign = !text.take('+') && text.take('-') ? -1 : 1;
  if (!text.at_digit()) {
    return std::nullopt;
  }
  int exponent = 0;
  while (text.at_digit() && exponent < 100) {
    exponent = exponent * 10 + text.take_digit();
  }
  if (!text.done()) {
    return std::nullopt;
  }
  const std::string_view mantissa = digits.substr(0, digits.find_first_of("eE"));
  return parse_magnitude(without_exponent(mantissa, sign * exponent));
}

Nanos guess_unit(uint64_t magnitude) {
  const auto below = [&](int power) {
    return magnitude < static_cast<uint64_t>(kPowersOfTen[power]);
  };
  return below(11) ? kSecond : below(14) ? kMillisecond : below(17) ? kMicrosecond : 1;
}

Result<ParsedTime> parse_unix_time(std::string_view text, const TimeContext& context) {
  const bool negative = text.starts_with('-');
  const auto number = parse_magnitude(text.substr(negative ? 1 : 0));
  if (!number) {
    return not_a_time(text);
  }
  const Nanos unit = context.unit.value_or(guess_unit(number->whole));
  const __int128 time = __int128{number->whole} * unit + number->billionths * unit / kSecond;
  return within_range(negative ? -time : time, !context.unit, text, context);
}

// What a calendar and a clock show.
struct CivilTime {
  std::chrono::sys_days date;
  int second_of_day = 0;
  Nanos fraction = 0;
  bool has_clock = false;
  std::optional<int> offset_seconds;
};

bool take_date(Text& text, CivilTime& civil) {
  int year = 0;
  int month = 0;
  int day = 0;
  if (!text.take_number(4, 9999, year) || !text.take('-') || !text.take_number(2, 12, month) ||
      !text.take('-') || !text.take_number(2, 31, day)) {
    return false;
  }
  const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
  civil.date = date;
  return date.ok();
}

bool take_clock(Text& text, CivilTime& civil) {
  int hour = 0;
  int minute = 0;
  int second = 0;
  if (!text.take_number(2, 23, hour) || !text.take(':') || !text.take_number(2, 59, minute)) {
    return false;
  }
  if (text.take(':')) {
    const bool has_second = text.take_number(2, 60, second);  // 60 is a leap second
    const bool has_point = text.take('.', ',');
    if (!has_second || has_point != text.at_digit()) {
      return false;
    }
    civil.fraction = take_billionths(text);
  }
  civil.second_of_day = (hour * 60 + minute) * 60 + second;
  civil.has_clock = true;
  return true;
}

bool take_offset(Text& text, CivilTime& civil) {
  text.take(' ');
  if (text.take('Z', 'z') || text.take_word("UTC")) {
    civil.offset_seconds = 0;
    return true;
  }
  const bool negative = text.take('-');
  int hours = 0;
  int minutes = 0;
  if ((!negative && !text.take('+')) || !text.take_number(2, 23, hours) ||
      ((text.take(':') || !text.done()) && !text.take_number(2, 59, minutes))) {
    return false;
  }
  civil.offset_seconds = (negative ? -60 : 60) * (hours * 60 + minutes);
  return true;
}

std::optional<CivilTime> parse_civil(std::string_view whole) {
  Text text(whole);
  CivilTime civil;
  const bool valid = take_date(text, civil) &&
                     (text.done() || (text.take('T', 't', ' ') && take_clock(text, civil) &&
                                      (text.done() || (take_offset(text, civil) && text.done()))));
  return valid ? std::optional(civil) : std::nullopt;
}

// The Unix second at which the clocks of the context's zone show `local`.
Result<int64_t> resolve_in_zone(int64_t local, bool has_clock, std::string_view text,
                                const TimeContext& context) {
  if (!context.zone) {
    return Error(Code::bad_time,
                 "the time {} has no offset; end it with Z or +01:00, or name its zone with the "
                 "parameter tz=Europe/Berlin or the setting default_tz",
                 excerpt(text));
  }
  const auto found = context.zone->lookup(cctz::civil_second() + local);
  const int64_t earlier = found.pre.time_since_epoch().count();
  const int64_t later = found.post.time_since_epoch().count();
  if (found.kind == Zone::civil_lookup::SKIPPED) {
    if (!has_clock) {
      return found.trans.time_since_epoch().count();
    }
    return Error(Code::bad_time, "the time {} does not exist in {}: a clock change skips it",
                 excerpt(text), context.zone->name());
  }
  if (found.kind == Zone::civil_lookup::UNIQUE || !has_clock) {
    return earlier;
  }
  const int64_t now = context.now / kSecond;
  const int64_t nearer = std::abs(earlier - now) <= std::abs(later - now) ? earlier : later;
  if (std::abs(nearer - now) > kHour / kSecond) {
    return Error(Code::bad_time, "the time {} happens twice in {}; add its offset", excerpt(text),
                 context.zone->name());
  }
  return nearer;
}

bool is_calendar_time(std::string_view text) { return text.size() >= 10 && text[4] == '-'; }

Result<ParsedTime> parse_calendar_time(std::string_view text, const TimeContext& context) {
  const auto civil = parse_civil(text);
  if (!civil) {
    return not_a_time(text);
  }
  const int64_t local =
      std::chrono::seconds(civil->date.time_since_epoch()).count() + civil->second_of_day;
  const auto second = civil->offset_seconds
                          ? Result<int64_t>(local - *civil->offset_seconds)
                          : resolve_in_zone(local, civil->has_clock, text, context);
  if (!second) {
    return second.error();
  }
  return within_range(__int128{*second} * kSecond + civil->fraction, false, text, context);
}

}  // namespace

Result<ParsedTime> parse_time(std::string_view text, const TimeContext& context) {
  return is_calendar_time(text) ? parse_calendar_time(text, context)
                                : parse_unix_time(text, context);
}

Result<Nanos> parse_time_bound(std::string_view text, const TimeContext& context) {
  if (text == "now") {
    return context.now;
  }
  if (text.starts_with("now-") || text.starts_with("now+") || text.starts_with("now ")) {
    const auto length = parse_duration(text.substr(4));
    if (!length) {
      return length.error();
    }
    return saturate(__int128{context.now} + (text[3] == '-' ? -*length : *length));
  }
  constexpr size_t kDateBytes = 10;
  std::string restored(text);
  if (const size_t space = text.rfind(' '); space != std::string_view::npos && space > 0 &&
                                            is_digit(restored[space + 1]) &&
                                            (space > kDateBytes || !is_calendar_time(text))) {
    restored[space] = '+';
  }
  const auto parsed = parse_time(restored, {context.now, context.zone, context.unit, true});
  if (!parsed) {
    return parsed.error();
  }
  return parsed->time;
}

}  // namespace tablesalt
