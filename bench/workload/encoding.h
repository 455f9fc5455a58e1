#pragma once

#include <functional>
#include <span>
#include <string>

#include "bench/workload/event.h"

namespace tablesalt::bench {

enum class Encoding {
  kJson,  // The device, the time in milliseconds, then the fields. A dot in a name nests it.
  kJsonWithTextTimes,
  kJsonWithShuffledKeys,  // Each event has all its keys in an order of its own.
  kCsv,                   // The device, the time as text, then the values.
  kLineProtocol,          // InfluxDB's, with the measurement `m` and times in milliseconds.
};

// Appends the event as one line.
void encode(const Event& event, Encoding encoding, std::string& out);
using Encoder = std::function<void(const Event&, std::string& out)>;

std::string json_object(std::span<const Reading> members);
std::string rfc3339(Time time);

}  // namespace tablesalt::bench
