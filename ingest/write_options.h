#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "base/parameters.h"
#include "base/time_parser.h"

namespace tablesalt {

struct IngestOptions {
  Nanos max_future = 24 * kHour;
  std::optional<Zone> default_zone;
};

// Gives distinct, rising times to events that have none. Thread-safe.
class Stamper {
 public:
  Nanos next(Nanos now);

 private:
  std::atomic<Nanos> last_ = 0;
};

// How to read one request's events.
struct WriteOptions {
  std::string device;  // for events that name none
  TimeContext time;
  Nanos max_future = 0;
  bool atomic = false;
  bool stamp = false;
  bool require_time = false;  // refuses an event with no time, rather than stamp it

  static WriteOptions take_from(Parameters& parameters, const IngestOptions& settings, Nanos now);
};

// Why a text cannot be a device's id.
std::optional<Error> check_device(std::string_view device);

}  // namespace tablesalt
