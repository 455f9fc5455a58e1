#pragma once

#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/time.h"

namespace tablesalt {

// The simulated devices of `serve --demo`: air sensors, pumps, freezers and meters at three sites.
class DemoFleet {
 public:
  struct Device;

  // By `now`, one air sensor has been silent for days.
  explicit DemoFleet(Nanos now);
  ~DemoFleet();

  // A body for POST /v1/labels.
  Bytes labels() const;

  // Appends a line for each device that reports. Times must rise, since the meters add up.
  void append_events(Bytes& out, Nanos time);

 private:
  std::vector<Device> devices_;
};

}  // namespace tablesalt
