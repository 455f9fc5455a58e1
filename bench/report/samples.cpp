#include "bench/report/samples.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tablesalt::bench {

void Samples::add(const Samples& more) {
  values_.insert(values_.end(), more.values_.begin(), more.values_.end());
}

double Samples::median() const {
  std::vector<double> values = sorted();
  return (values.at(values.size() / 2) + values.at((values.size() - 1) / 2)) / 2;
}

double Samples::p99() const { return sorted().at(values_.size() * 99 / 100); }

std::string Samples::summary() const {
  if (empty()) {
    return "";
  }
  auto [least, most] = std::ranges::minmax(values_);
  if (least == most || median() == 0) {
    return figure(median());
  }
  return fmt::format("{} ±{:.0f}%", figure(median()), 50 * (most - least) / median());
}

std::vector<double> Samples::sorted() const {
  std::vector<double> values = values_;
  std::ranges::sort(values);
  return values;
}

std::string figure(double value) {
  if (value < 99.95 && value != std::floor(value)) {
    return fmt::format("{:#.3g}", value);
  }
  std::string digits = fmt::format("{:.0f}", value);
  for (size_t end = digits.size(); end > 3; end -= 3) {
    digits.insert(end - 3, 1, ',');
  }
  return digits;
}

}  // namespace tablesalt::bench
