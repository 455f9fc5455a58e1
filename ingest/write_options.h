#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>

#include "base/parameters.h"
#include "base/time_parser.h"

namespace tablesalt {

struct Shape;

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
  std::string device_prefix;
  std::shared_ptr<const Shape> shape;  // null for the plain form
  TimeContext time;
  Nanos max_future = 0;
  bool atomic = false;
  bool stamp = false;
  bool require_time = false;  // refuses an event that would get the server's time

  // Throws Error(bad_parameter), or Error(not_found) for an unknown preset.
  static WriteOptions take_from(Parameters& parameters, const IngestOptions& settings, Nanos now,
                                std::string_view preset = {});
};

// Why a text cannot be a device's id.
std::optional<Error> check_device(std::string_view device);

}  // namespace tablesalt
