#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace tablesalt {

struct StoreStatus;

// The service's own metrics. No label grows with the fleet. Thread-safe.
class Metrics {
 public:
  struct Gauges {
    const StoreStatus& store;
    bool ready;
    size_t write_bytes;
    size_t read_bytes;
    size_t budget_bytes;
    uint64_t disk_bytes;
  };

  // Replies are counted by an index into `routes`.
  explicit Metrics(const std::vector<std::string>& routes);
  ~Metrics();

  void count_reply(size_t route, int status, std::chrono::nanoseconds duration);
  void count_refusals(Code cause, size_t count);
  void count_sync(std::chrono::nanoseconds duration);

  // In Prometheus's text format.
  std::string page(const Gauges& now) const;

 private:
  struct Families;
  std::unique_ptr<Families> families_;
};

}  // namespace tablesalt
