#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <optional>
#include <string_view>

#include "base/time.h"

namespace tablesalt {

// Places the times that a clock change repeats by the order of each device's rows, whether they run
// from old to new or from new to old.
class RepeatedHour {
 public:
  explicit RepeatedHour(std::optional<Zone> zone) : zone_(zone) {}

  // Call it for every row, once its time is known.
  void follow(std::string_view device, Nanos time);

  // `clock` is a local time read as if it were UTC. Gives nothing unless the zone shows it twice.
  std::optional<Nanos> place(std::string_view device, Nanos clock) const;

 private:
  struct Track {
    Nanos last = 0;
    Nanos step = 0;            // from the time before it
    uint32_t rows = 0;         // at the last time
    uint32_t rows_before = 1;  // at the time before it
  };

  static bool is_later(const Track& track, Nanos earlier, Nanos later);

  std::optional<Zone> zone_;
  boost::unordered_flat_map<uint64_t, Track> tracks_;  // by the device's hash
};

}  // namespace tablesalt
