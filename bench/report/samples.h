#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace tablesalt::bench {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
  double ms() const { return 1000 * seconds(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// Repeated measurements of one figure.
class Samples {
 public:
  void add(double value) { values_.push_back(value); }
  void add(const Samples& more);
  bool empty() const { return values_.empty(); }
  size_t size() const { return values_.size(); }

  // These need at least one sample. With fewer than 100, the 99th percentile is the greatest.
  double median() const;
  double p99() const;

  // The median and, as the spread, half the range: "294,000 ±3%". Empty without samples.
  std::string summary() const;

 private:
  std::vector<double> sorted() const;

  std::vector<double> values_;
};

// Three significant digits, or the whole number with commas: "0.553", "12.4", "294,118".
std::string figure(double value);

}  // namespace tablesalt::bench
