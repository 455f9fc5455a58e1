#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>

#include "base/parameters.h"
#include "base/time_parser.h"
#include "store/erase/retention.h"

namespace tablesalt {

struct Shape;

// A Unix time before this, in a guessed unit, is taken for an uptime or an unset clock.
constexpr Nanos kYear2000 = 946'684'800 * kSecond;

struct IngestOptions {
  Nanos max_future = 24 * kHour;
  std::optional<Zone> default_zone;
};

// Gives distinct, rising times to events that have none. Thread-safe.
class Stamper {
 public:
  // Its times leave `own` when divided by `nodes`, so that no two nodes give the same one.
  explicit Stamper(size_t own = 0, size_t nodes = 1)
      : own_(static_cast<Nanos>(own)), step_(static_cast<Nanos>(nodes)) {}

  Nanos next(Nanos now);

 private:
  Nanos own_;
  Nanos step_;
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
  Expiry expiry;              // refuses an event that it would hide

  // Throws Error(bad_parameter), or Error(not_found) for an unknown preset.
  static WriteOptions take_from(Parameters& parameters, const IngestOptions& settings, Nanos now,
                                std::string_view preset = {});
};

// Why a text cannot be a device's id.
std::optional<Error> check_device(std::string_view device);

// A device from a parameter, where nothing else has checked that it is UTF-8.
Result<std::string> parse_device(std::string_view text);

// Reads a seq, or says why the text is none.
std::optional<Error> read_seq(std::string_view text, uint32_t& seq);

}  // namespace tablesalt
