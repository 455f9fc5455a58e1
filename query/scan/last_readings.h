#pragma once

#include <map>
#include <string>
#include <vector>

#include "query/scan/row_cells.h"
#include "query/scan/scan.h"

namespace tablesalt {

struct LastReading {
  std::string_view field;
  Nanos time;
  Value value;
};

struct DeviceState {
  std::string device;
  Nanos last_time = 0;
  std::vector<LastReading> readings;  // by field
};

// Each selected device's last readings, from the runs' summaries and the memtables. So its cost
// follows the number of devices, and not the length of their history. It applies no condition.
class LastReadings {
 public:
  LastReadings(const Reading& reading, Key from)
      : LastReadings(reading, reading.filter().to_read(), std::move(from)) {}

  // `selection` is the reading's or a narrower one.
  LastReadings(const Reading& reading, Selection selection, Key from);

  // The next device, which is valid until the next call, or null at the end.
  const DeviceState* next();

  void rest() { scan_.rest(); }

 private:
  struct Kept {
    Nanos time;
    Value value;
    std::string text;
  };

  bool has_device();
  void read_device();
  void keep_readings();

  Filter filter_;
  Scan scan_;
  QueryMemory memory_;
  Batch batch_;
  RowCells cells_;
  size_t device_ = 0;  // the next in batch_
  DeviceState state_;
  std::map<std::string, Kept, std::less<>> kept_;  // of a device that spans batches
  size_t kept_bytes_ = 0;
  std::vector<std::pair<size_t, size_t>> places_;  // column and cell
};

}  // namespace tablesalt
