#include "base/time_writer.h"

#include <cstdlib>

#include "base/bytes.h"
#include "base/json_text.h"

namespace tablesalt {
namespace {

template <int kWidth>
char* write_digits(char* to, unsigned number) {
  for (int i = kWidth - 1; i >= 0; --i) {
    to[i] = static_cast<char>('0' + number % 10);
    number /= 10;
  }
  return to + kWidth;
}

char* write_hour_and_minute(char* to, unsigned minutes) {
  return write_digits<2>(store_at(write_digits<2>(to, minutes / 60), ':'), minutes % 60);
}

char* write_fraction(char* to, unsigned nanos) {
  if (nanos == 0) {
    return to;
  }
  *to++ = '.';
  if (nanos % kMillisecond == 0) {
    return write_digits<3>(to, nanos / kMillisecond);
  }
  return nanos % kMicrosecond == 0 ? write_digits<6>(to, nanos / kMicrosecond)
                                   : write_digits<9>(to, nanos);
}

}  // namespace

char* TimeWriter::write(char* to, Nanos time) {
  if (!unit_) {
    return write_rfc3339(to, time);
  }
  const auto places = std::ranges::find(kPowersOfTen, *unit_) - kPowersOfTen.begin();
  return write_scalar(to, static_cast<Type>(places), time);
}

char* TimeWriter::write_json(char* to, Nanos time) {
  return unit_ ? write(to, time) : store_at(write_rfc3339(store_at(to, '"'), time), '"');
}

char* TimeWriter::write_rfc3339(char* to, Nanos time) {
  constexpr int64_t kSecondsInDay = kDay / kSecond;
  int offset = utc_ ? 0 : zone_.lookup(second_of(time)).offset;
  if (offset % 60 != 0) {
    offset = 0;  // RFC 3339 cannot write the local mean times of old
  }
  const int64_t local = floor_div(time, kSecond) + offset;
  if (const int64_t day = floor_div(local, kSecondsInDay); day != day_) {
    day_ = day;
    const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(day))};
    char* at = store_at(write_digits<4>(date_.data(), static_cast<int>(date.year())), '-');
    at = store_at(write_digits<2>(at, static_cast<unsigned>(date.month())), '-');
    store_at(write_digits<2>(at, static_cast<unsigned>(date.day())), 'T');
  }
  const auto second = static_cast<unsigned>(local - day_ * kSecondsInDay);
  to = store_at(write_hour_and_minute(store_at(to, date_), second / 60), ':');
  to = write_digits<2>(to, second % 60);
  const Nanos fraction = time % kSecond;
  to = write_fraction(to, fraction < 0 ? fraction + kSecond : fraction);
  if (offset == 0) {
    return store_at(to, 'Z');
  }
  return write_hour_and_minute(store_at(to, offset < 0 ? '-' : '+'), std::abs(offset) / 60);
}

std::string format_time(Nanos time) {
  std::array<char, TimeWriter::kRoom> text{};
  return {text.data(), TimeWriter().write(text.data(), time)};
}

}  // namespace tablesalt
