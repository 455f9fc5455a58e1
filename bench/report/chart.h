#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tablesalt::bench {

// A bar chart, on a log scale, of how many times better than the peer tablesalt is.
class Chart {
 public:
  struct Bar {
    std::string name;
    double lead;
    double target;
  };

  // Does nothing without a lead. No text here is escaped.
  void add(std::string name, std::optional<double> lead, double target);

  // As SVG. Throws if it has no bars.
  void write(const std::filesystem::path& file, std::string_view peer) const;

 private:
  std::vector<Bar> bars_;
};

}  // namespace tablesalt::bench
