#include "query/aggregate/buckets.h"

#include <algorithm>
#include <charconv>

namespace tablesalt {
namespace {

constexpr Nanos kFirstMonday = 4 * kDay;  // 1970-01-05
constexpr int64_t kMaxYears = 100;

// The start of the stretch of `length` that holds `time`, where one starts at `origin`.
__int128 round_down(Nanos time, Nanos length, Nanos origin) {
  const Nanos into = (time % length - origin % length) % length;
  return __int128{time} - (into < 0 ? into + length : into);
}

}  // namespace

Result<Buckets> Buckets::parse(std::string_view text, const Zone& zone) {
  int64_t count = 0;
  const std::string_view unit(std::from_chars(text.begin(), text.end(), count).ptr, text.end());
  Buckets buckets;
  buckets.every_ = text;
  buckets.zone_ = zone;
  buckets.utc_ = zone == cctz::utc_time_zone();
  if (unit == "mo" || unit == "y") {
    buckets.months_ = std::clamp<int64_t>(count, 0, 13 * kMaxYears) * (unit == "y" ? 12 : 1);
  } else if (const auto length = parse_duration(text); length && unit.size() <= 2) {
    buckets.length_ = *length;
    buckets.origin_ = unit == "w" ? kFirstMonday : 0;
  }
  if (buckets.months_ > 12 * kMaxYears || buckets.length() < kMillisecond ||
      buckets.length() > kMaxYears * 366 * kDay || buckets.length() % kMillisecond != 0) {
    return Error(Code::bad_parameter,
                 "{} is not a bucket size; write a whole number and one of ms, s, m, h, d, w, mo, "
                 "y, such as 5m, up to {}y",
                 excerpt(text), kMaxYears);
  }
  return buckets;
}

Bucket Buckets::containing(Nanos time) const {
  if (months_ == 0 && utc_) {
    const __int128 start = round_down(time, length_, origin_);
    return {saturate(start), saturate(start + length_)};
  }
  return months_ == 0 && length_ <= kHour ? by_offset(time) : by_calendar(time);
}

// A clock change ends a bucket, since the next follows another offset.
Bucket Buckets::by_offset(Nanos time) const {
  const int offset = zone_.lookup(second_of(time)).offset;
  const __int128 start = round_down(time, length_, -offset * kSecond);
  Bucket bucket{saturate(start), saturate(start + length_)};
  Zone::civil_transition change;
  if (zone_.lookup(second_of(bucket.start)).offset != offset &&
      zone_.next_transition(second_of(bucket.start), &change)) {
    bucket.start = nanos_of(zone_.lookup(change.to).trans);
  }
  if (zone_.lookup(second_of(bucket.end - 1)).offset != offset &&
      zone_.next_transition(second_of(time), &change)) {
    bucket.end = nanos_of(zone_.lookup(change.to).trans);
  }
  return bucket;
}

Bucket Buckets::by_calendar(Nanos time) const {
  const auto local = zone_.lookup(second_of(time));
  const int64_t millis = floor_div(time, kMillisecond) + local.offset * 1000;
  int64_t index = months_ > 0 ? floor_div(local.cs.year() * 12 + local.cs.month() - 1, months_)
                              : floor_div(millis - origin_ / kMillisecond, length_ / kMillisecond);
  // In a repeated hour the clock may have passed the next start once already.
  while (start_of(index + 1) <= time && time != kDusk) {
    ++index;
  }
  return {start_of(index), start_of(index + 1)};
}

// The first moment at which the clock shows the bucket's start, or jumps over it.
Nanos Buckets::start_of(int64_t index) const {
  const int64_t millis =
      months_ > 0 ? 0 : index * (length_ / kMillisecond) + origin_ / kMillisecond;
  const int64_t seconds = floor_div(millis, 1000);
  const auto found =
      zone_.lookup(months_ > 0 ? cctz::civil_second(cctz::civil_month(0, 1) + index * months_)
                               : cctz::civil_second() + seconds);
  if (found.kind == Zone::civil_lookup::SKIPPED) {
    return nanos_of(found.trans);
  }
  return saturate(__int128{found.pre.time_since_epoch().count()} * kSecond +
                  (millis - seconds * 1000) * kMillisecond);
}

}  // namespace tablesalt
