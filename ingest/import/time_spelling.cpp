#include "ingest/import/time_spelling.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/compile.h>

#include "base/bytes.h"
#include "base/time_parser.h"
#include "base/time_writer.h"
#include "ingest/import/text_cursor.h"
#include "ingest/write_options.h"

namespace tablesalt {
namespace {

namespace chrono = std::chrono;

constexpr std::array kMonths = {"january",   "february", "march",    "april",
                                "may",       "june",     "july",     "august",
                                "september", "october",  "november", "december"};
constexpr std::array kWeekdays = {"monday", "tuesday",  "wednesday", "thursday",
                                  "friday", "saturday", "sunday"};

// The place, from 1, of the name that `word` is or abbreviates, or 0.
template <typename Names>
int place_among(const Names& names, std::string_view word) {
  const auto found = std::ranges::find_if(names, [&](std::string_view name) {
    return word.size() >= 3 && same_letters(name.substr(0, word.size()), word);
  });
  return found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

// Of at most four digits.
int number_of(std::string_view digits) {
  int number = 0;
  for (const char digit : digits) {
    number = number * 10 + (digit - '0');
  }
  return number;
}

bool is_short(std::string_view digits) { return digits.size() == 1 || digits.size() == 2; }

std::string_view take_separators(TextCursor& text) {
  return text.take_while(
      [](char c) { return c == '-' || c == '/' || c == '.' || c == ' ' || c == ','; });
}

std::string_view take_date_part(TextCursor& text) {
  return text.at_digit() ? text.take_digits() : text.take_letters();
}

std::optional<chrono::year_month_day> date_of(std::string_view year, std::string_view month,
                                              std::string_view day) {
  if ((year.size() != 2 && year.size() != 4) || !is_digit(year[0]) || !is_short(day) ||
      !is_digit(day[0]) || month.empty()) {
    return std::nullopt;
  }
  const int century = year.size() == 4 ? 0 : number_of(year) < 69 ? 2000 : 1900;  // as in POSIX
  const int month_number =
      is_short(month) && is_digit(month[0]) ? number_of(month) : place_among(kMonths, month);
  const auto date = chrono::year(century + number_of(year)) / month_number / number_of(day);
  return date.ok() ? std::optional(date) : std::nullopt;
}

std::optional<chrono::year_month_day> take_date(TextCursor& text, DateOrder order) {
  const TextCursor start = text;
  std::string_view first = take_date_part(text);
  if (first.size() >= 8 && (first.starts_with("19") || first.starts_with("20"))) {
    text = TextCursor(start.rest().substr(8));
    const bool compact = first.size() == 8 || first.size() == 12 || first.size() == 14;
    return compact ? date_of(first.substr(0, 4), first.substr(4, 2), first.substr(6, 2))
                   : std::nullopt;
  }
  if (!start.at_digit() && place_among(kWeekdays, first) != 0) {
    take_separators(text);
    first = take_date_part(text);
  }
  const bool dotted = take_separators(text).starts_with('.');
  const std::string_view second = take_date_part(text);
  take_separators(text);
  const std::string_view third = text.take_digits();
  if (first.empty() || second.empty()) {
    return std::nullopt;
  }
  if (!is_digit(first[0])) {
    order = DateOrder::month_first;
  } else if (first.size() == 4) {
    order = DateOrder::year_first;
  } else if (dotted || !is_digit(second[0])) {
    order = DateOrder::day_first;
  }
  return order == DateOrder::year_first  ? date_of(first, second, third)
         : order == DateOrder::day_first ? date_of(third, second, first)
                                         : date_of(third, first, second);
}

struct ClockTime {
  std::array<int, 3> parts{};  // hour, minute, second
  std::string_view fraction;
};

// Takes one of the separators and the digits after it, or nothing.
std::string_view take_digits_after(TextCursor& text,
                                   std::initializer_list<std::string_view> marks) {
  if (TextCursor ahead = text; ahead.take_any(marks) && ahead.at_digit()) {
    text = ahead;
    return text.take_digits();
  }
  return {};
}

bool take_half_of_day(TextCursor& text, int& hour) {
  text.take_any({" ", "\u202f"});
  const bool morning = text.take_any({"AM", "am", "a.m."});
  if (!morning && !text.take_any({"PM", "pm", "p.m."})) {
    return true;
  }
  const bool valid = hour <= 12;
  hour = hour % 12 + (morning ? 0 : 12);
  text.take(" ");
  return valid;
}

std::optional<ClockTime> take_clock(TextCursor& text) {
  ClockTime clock;
  const std::string_view digits = text.take_digits();
  size_t count = 0;
  if (digits.size() == 4 || digits.size() == 6) {
    for (; 2 * count < digits.size(); ++count) {
      clock.parts[count] = number_of(digits.substr(2 * count, 2));
    }
  } else {
    // `8.5` could be half past, so a point needs two digits after it.
    for (std::string_view part = digits; is_short(part);) {
      clock.parts[count++] = number_of(part);
      const bool point = text.rest().starts_with('.');
      part = count < 3 ? take_digits_after(text, {":", " ", "."}) : "";
      if (part.size() > 2 || (point && part.size() == 1)) {
        return std::nullopt;
      }
    }
  }
  if (count == 3) {
    clock.fraction = take_digits_after(text, {".", ","}).substr(0, 9);
  }
  return count > 0 && take_half_of_day(text, clock.parts[0]) ? std::optional(clock) : std::nullopt;
}

char* write_date(char* to, chrono::year_month_day date) {
  return fmt::format_to(to, FMT_COMPILE("{}-{}{}-{}{}"), static_cast<int>(date.year()),
                        unsigned{date.month()} / 10, unsigned{date.month()} % 10,
                        unsigned{date.day()} / 10, unsigned{date.day()} % 10);
}

char* write_clock(char* to, const ClockTime& clock) {
  for (char separator = 'T'; const int part : clock.parts) {
    *to++ = std::exchange(separator, ':');
    *to++ = static_cast<char>('0' + part / 10);
    *to++ = static_cast<char>('0' + part % 10);
  }
  return clock.fraction.empty() ? to : copy_to(store_at(to, '.'), clock.fraction);
}

bool is_offset(std::string_view text) {
  constexpr size_t kLongest = std::string_view("+05:30").size();
  return text == "Z" || text == "z" || text == "UTC" ||
         (text.size() <= kLongest && (text.starts_with('+') || text.starts_with('-')));
}

}  // namespace

std::optional<IsoTime> IsoTime::from_usual(std::string_view text, DateOrder order) {
  TextCursor cursor(text);
  auto date = take_date(cursor, order);
  if (!date) {
    return std::nullopt;
  }
  IsoTime iso;
  if (cursor.rest().empty()) {
    iso.size_ = write_date(iso.text_.data(), *date) - iso.text_.data();
    iso.needs_zone_ = true;
    return iso;
  }
  cursor.take_while(
      [](char c) { return c == ' ' || c == 'T' || c == 't' || c == ',' || c == '_'; });
  auto clock = take_clock(cursor);
  const std::string_view offset = cursor.rest() == "GMT" ? "Z" : cursor.rest();
  if (!clock || !(offset.empty() || is_offset(offset))) {
    return std::nullopt;
  }
  if (clock->parts == std::array{24, 0, 0}) {  // weather stations end a day so
    clock->parts[0] = 0;
    date = chrono::sys_days(*date) + chrono::days(1);
  }
  char* const start = iso.text_.data();
  iso.size_ = copy_to(write_clock(write_date(start, *date), *clock), offset) - start;
  iso.needs_zone_ = offset.empty();
  return iso;
}

std::optional<IsoTime> IsoTime::from_format(std::string_view text, const std::string& format) {
  // cctz's own %Y takes any number of digits, and its %z no colon.
  std::string extended = format;
  for (const auto& [from, to] :
       {std::pair{".%f", ""}, {"%T", "%H:%M:%S"}, {"%Y", "%E4Y"}, {"%S", "%E*S"}, {"%z", "%Ez"}}) {
    boost::replace_all(extended, from, to);
  }
  cctz::time_point<chrono::microseconds> time;  // wide enough for any year
  if (!cctz::parse(extended, std::string(text), cctz::utc_time_zone(), &time)) {
    return std::nullopt;
  }
  const Nanos nanos = saturate(__int128{time.time_since_epoch().count()} * kMicrosecond);
  IsoTime iso;
  iso.needs_zone_ =
      format.find("%z") == std::string::npos && format.find("%s") == std::string::npos;
  const char* const end = TimeWriter().write(iso.text_.data(), nanos);
  iso.size_ = end - iso.text_.data() - (iso.needs_zone_ ? 1 : 0);  // without its Z
  return iso;
}

std::optional<Nanos> plausible_unix_time(std::string_view text) {
  std::string number(text);
  std::ranges::replace(number, ',', '.');
  const auto parsed = parse_time(number, {});
  return parsed && parsed->time >= kYear2000 ? std::optional(parsed->time) : std::nullopt;
}

}  // namespace tablesalt
