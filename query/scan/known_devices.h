#pragma once

#include <optional>
#include <string>

#include "query/scan/labels.h"
#include "query/scan/last_readings.h"

namespace tablesalt {

// The selected devices that exist, in order: those with selected events and, unless the selection
// bounds the time, those with labels alone.
class KnownDevices {
 public:
  struct Device {
    std::string device;
    std::optional<Nanos> last_time;
    const Labels* labels = nullptr;
  };

  // Of the reading's selection, or of a narrower one.
  KnownDevices(const Reading& reading, const Key& from)
      : KnownDevices(reading, reading.filter().selection, from) {}
  KnownDevices(const Reading& reading, const Selection& selection, const Key& from);

  // The next device, which is valid until the next call, or null at the end.
  const Device* next();

  void rest();

 private:
  bool takes_labels_alone_;
  LastReadings writers_;
  LabelReader labels_;
  const DeviceState* writer_ = nullptr;  // the next of writers_, if it has been read
  bool writers_ended_ = false;
  Device device_;
};

}  // namespace tablesalt
