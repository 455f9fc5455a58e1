#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "query/prometheus/wanted_devices.h"
#include "query/prometheus/xor_chunk.h"

namespace tablesalt {

struct Series {
  std::string_view device;
  const Labels& labels;  // of the device
  std::string_view field;
  std::span<const Sample> samples;  // at least one, and one a millisecond at most
};

// The series that a selector wants, by device and then field, each whole and each once: Prometheus
// neither joins the parts of a series nor sorts its samples.
//
// Rows hold all of a device's series side by side, so it gathers those together. Where they are too
// long for that, it takes the first few and reads the device again for the others.
class SeriesScan {
 public:
  SeriesScan(const Reading& reading, const Selector& selector)
      : SeriesScan(reading, selector, selector.narrow(reading.filter().selection)) {}

  // Valid until the next call. Throws Error(query_memory) if one series alone is too long.
  std::optional<Series> next();

  void rest();

 private:
  struct Field {
    bool wanted;
    bool seen = false;  // on this device
    std::vector<Sample> samples;
  };
  using Fields = std::map<std::string, Field, std::less<>>;

  SeriesScan(const Reading& reading, const Selector& selector, const Selection& selection);

  bool gather_next();
  void gather_put_off();
  void gather(DeviceRows& rows);
  void gather_column(const Batch& batch, const Column& column, Range cells);
  void put_off(const std::string& field);
  void forget_samples();
  void fit_memory();

  const Reading& reading_;
  const Selector& selector_;
  const Part part_;
  WantedDevices devices_;
  LabelReader labels_;
  Selection page_;
  std::optional<DeviceRows> rows_;  // of page_
  std::string device_;
  Fields fields_;  // kept from one device to the next, for their room
  Fields::const_iterator unsent_ = fields_.end();
  std::set<std::string> put_off_;  // device_'s fields that did not fit; they follow all of fields_
  size_t bytes_ = 0;
  QueryMemory memory_;
};

}  // namespace tablesalt
