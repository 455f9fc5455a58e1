#pragma once

#include <string>
#include <string_view>

#include "base/time.h"

namespace tablesalt {

struct Bucket {
  Nanos start = 0;
  Nanos end = 0;

  bool contains(Nanos time) const { return time >= start && time < end; }
};

// A division of time on the clock and calendar of a zone. Up to an hour, buckets keep their length
// through a clock change, and a repeated hour has its own. Longer ones stretch or shrink with it.
class Buckets {
 public:
  // Reads `every`: a whole number and one of ms s m h d w mo y.
  static Result<Buckets> parse(std::string_view text, const Zone& zone);

  Bucket containing(Nanos time) const;

  const std::string& every() const { return every_; }
  const Zone& zone() const { return zone_; }

  // About how long one is.
  Nanos length() const { return months_ > 0 ? months_ * 30 * kDay : length_; }

 private:
  Bucket by_offset(Nanos time) const;
  Bucket by_calendar(Nanos time) const;
  Nanos start_of(int64_t index) const;

  std::string every_;
  Zone zone_;
  bool utc_ = true;
  Nanos length_ = 0;  // on the clock, unless it is in months
  Nanos origin_ = 0;  // a clock reading at which one starts
  int64_t months_ = 0;
};

}  // namespace tablesalt
