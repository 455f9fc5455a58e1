#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/report/samples.h"

namespace tablesalt::bench {

// What is measured, such as tablesalt, and what it is measured against, such as the peer.
enum Side : size_t { kSubject, kBaseline };

template <typename T>
using PerSide = std::array<T, 2>;

// How to read the ratio of a figure: a rate or a time makes one side faster; a cost is only larger.
enum class Kind { kRate, kTime, kCost };

// How many times better the subject's median is than the baseline's, if both have one.
std::optional<double> lead(Kind kind, const Samples& subject, const Samples& baseline);

// The subject's median against the baseline's: "5.10× as fast", "0.900× as much". Empty unless
// both have samples.
std::string ratio(Kind kind, const Samples& subject, const Samples& baseline);

// A table of figures, in the order of their first samples, with one column a side.
class Comparison {
 public:
  explicit Comparison(std::string subject = "tablesalt", std::string baseline = "VictoriaMetrics");

  void add(Side side, Kind kind, std::string_view name, double value);
  std::optional<double> lead(std::string_view name) const;
  void print() const;

 private:
  struct Row {
    std::string name;
    Kind kind;
    PerSide<Samples> samples;
  };

  PerSide<std::string> titles_;
  std::vector<Row> rows_;
};

}  // namespace tablesalt::bench
