#include "query/aggregate/exact_sum.h"

#include <algorithm>
#include <limits>

namespace tablesalt {
namespace {

long double unscaled(__int128 mantissa, int scale) {
  return static_cast<long double>(mantissa) / static_cast<long double>(kPowersOfTen[scale]);
}

template <typename T>
bool fits(__int128 number) {
  return number >= std::numeric_limits<T>::min() && number <= std::numeric_limits<T>::max();
}

}  // namespace

void ExactSum::add_decimal(__int128 mantissa, int scale) {
  const int finest = std::max(scale, scale_);
  __int128 own = mantissa_;
  __int128 added = mantissa;
  const bool overflows =
      (scale != scale_ &&
       (__builtin_mul_overflow(mantissa_, __int128{kPowersOfTen[finest - scale_]}, &own) ||
        __builtin_mul_overflow(mantissa, __int128{kPowersOfTen[finest - scale]}, &added))) ||
      __builtin_add_overflow(own, added, &own);
  if (overflows) {
    rest_ += unscaled(mantissa, scale);
  } else {
    mantissa_ = own;
    scale_ = finest;
  }
}

void ExactSum::add(const Value& number, int sign) {
  if (is_decimal(number.type)) {
    add_decimal(sign * __int128{number.bits}, scale_of(number.type));
  } else if (number.type == Type::large) {
    add_decimal(sign * __int128{static_cast<uint64_t>(number.bits)}, 0);
  } else {
    rest_ += sign * to_double(number);
  }
}

void ExactSum::add(const ExactSum& other) {
  add_decimal(other.mantissa_, other.scale_);
  rest_ += other.rest_;
}

long double ExactSum::approximate() const { return unscaled(mantissa_, scale_) + rest_; }

Value ExactSum::total() const {
  if (rest_ == 0 && fits<int64_t>(mantissa_)) {
    return Value::decimal(static_cast<int64_t>(mantissa_), scale_);
  }
  if (rest_ == 0 && scale_ == 0 && fits<uint64_t>(mantissa_)) {
    return {Type::large, static_cast<int64_t>(mantissa_)};
  }
  return Value::real(static_cast<double>(approximate()));
}

double ExactSum::divided_by(uint64_t count) const {
  // One division of two exact doubles is rounded once, so the mean of equal readings is that
  // reading.
  const __int128 divisor = __int128{count} * kPowersOfTen[scale_];
  constexpr __int128 kExactInDouble = __int128{1} << 53;
  if (rest_ == 0 && divisor < kExactInDouble && mantissa_ < kExactInDouble &&
      mantissa_ > -kExactInDouble) {
    return static_cast<double>(static_cast<int64_t>(mantissa_)) /
           static_cast<double>(static_cast<int64_t>(divisor));
  }
  return static_cast<double>(approximate() / static_cast<long double>(count));
}

}  // namespace tablesalt
