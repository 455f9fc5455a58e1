#pragma once

#include "base/value.h"

namespace tablesalt {

// A sum that is exact for decimals, so 0.1 + 0.2 is 0.3 in whatever order runs and cores add it up.
// Other numbers, and decimals past 38 digits, are added in extended precision.
class ExactSum {
 public:
  void add_decimal(__int128 mantissa, int scale);
  void add(const Value& number, int sign = 1);
  void add(const ExactSum& other);

  Value total() const;
  double divided_by(uint64_t count) const;

 private:
  friend struct StatisticsCodec;

  long double approximate() const;

  __int128 mantissa_ = 0;
  long double rest_ = 0;
  int scale_ = 0;
};

}  // namespace tablesalt
