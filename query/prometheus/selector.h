#pragma once

#include <string_view>
#include <vector>

#include "query/prometheus/matcher.h"
#include "store/labels/labels.h"
#include "store/selection.h"

namespace tablesalt {

constexpr std::string_view kReadingMetric = "tablesalt_reading";

// One query of a remote read: which series, and which of their samples.
class Selector {
 public:
  void add(Matcher matcher);

  // Narrows a selection of all fields to one that still has every wanted sample. What else it has
  // is left to `wants_device` and `wants_field`.
  Selection narrow(Selection selection) const;

  // The labels that every wanted device has.
  std::vector<Label> required_labels() const;

  bool tests_devices() const { return !of_device_.empty() || tests_labels(); }
  bool tests_labels() const { return !of_labels_.empty(); }
  bool wants_device(std::string_view device, const Labels& labels) const;
  bool wants_field(std::string_view field) const;

  Nanos from = kDawn;
  Nanos to = kDusk;
  bool names_only = false;  // any one sample of a series will do

 private:
  bool wants_metric_ = true;
  std::vector<Matcher> of_device_;
  std::vector<Matcher> of_field_;
  std::vector<Matcher> of_labels_;
};

}  // namespace tablesalt
