#include "bench/report/chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <utility>

#include "bench/report/samples.h"
#include "bench/require.h"

namespace tablesalt::bench {
namespace {

constexpr double kWidth = 760;
constexpr double kLeft = 205;
constexpr double kRight = 680;
constexpr double kTop = 60;
constexpr double kRowHeight = 30;
constexpr double kBarHeight = 16;

// Middle tones, which stand out from white and from black.
constexpr std::string_view kInk = "#747d88";
constexpr std::string_view kMet = "#3b82d6";
constexpr std::string_view kMissed = "#d1495b";
constexpr std::string_view kTarget = "#d98300";

// Reaches a little past every bar and target.
class Axis {
 public:
  explicit Axis(const std::vector<Chart::Bar>& bars) {
    constexpr double kMargin = 1.1;
    for (const Chart::Bar& bar : bars) {
      least_ = std::min(least_, bar.lead / kMargin);
      most_ = std::max(most_, kMargin * std::max(bar.lead, bar.target));
    }
  }

  double x(double ratio) const {
    return std::lerp(kLeft, kRight, std::log(ratio / least_) / std::log(most_ / least_));
  }

  std::vector<double> ticks() const {
    std::vector<double> ticks;
    for (int power = std::floor(std::log10(least_)); power <= std::log10(most_); ++power) {
      for (int digit : {1, 2, 5}) {
        if (double tick = digit * std::pow(10, power); least_ <= tick && tick <= most_) {
          ticks.push_back(tick);
        }
      }
    }
    return ticks;
  }

 private:
  double least_ = 1;
  double most_ = 2;
};

// `y` is the middle of the line.
std::string text(double x, double y, std::string_view words, std::string_view attributes = "") {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y + 5, attributes, words);
}

std::string box(double x, double y, double width, double height, std::string_view colour,
                double opacity = 1) {
  return fmt::format(
      "<rect x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}' fill='{}' opacity='{}'/>\n", x, y,
      width, height, colour, opacity);
}

std::string target_mark(double x, double y) { return box(x - 1.5, y - 12, 3, 24, kTarget); }

std::string grid(const Axis& axis, double bottom) {
  std::string svg;
  for (double tick : axis.ticks()) {
    svg += box(axis.x(tick) - 0.5, kTop, 1, bottom - kTop, kInk, tick == 1 ? 1 : 0.3);
    svg += text(axis.x(tick), bottom + 14, fmt::format("{:g}×", tick), "text-anchor='middle'");
  }
  return svg;
}

// A bar starts at 1×, so it points left where the peer is better.
std::string row(const Chart::Bar& bar, const Axis& axis, double y) {
  const double start = axis.x(std::min(1.0, bar.lead));
  const double end = axis.x(std::max(1.0, bar.lead));
  return text(kLeft - 10, y, bar.name, "text-anchor='end'") +
         box(start, y - kBarHeight / 2, end - start, kBarHeight,
             bar.lead >= bar.target ? kMet : kMissed) +
         target_mark(axis.x(bar.target), y) +
         text(kWidth - 10, y, figure(bar.lead) + "×", "text-anchor='end' font-weight='bold'");
}

}  // namespace

void Chart::add(std::string name, std::optional<double> lead, double target) {
  if (lead) {
    bars_.push_back({std::move(name), *lead, target});
  }
}

void Chart::write(const std::filesystem::path& file, std::string_view peer) const {
  require(!bars_.empty(), "a chart needs one of the cases batches, singles and compacted");
  const Axis axis(bars_);
  const double bottom = kTop + kRowHeight * static_cast<double>(bars_.size());
  const std::string title = fmt::format("tablesalt against {}", peer);
  std::ofstream svg(file);
  svg << fmt::format(
             "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' "
             "viewBox='0 0 {0} {1}' role='img' font-family='sans-serif' font-size='13' "
             "fill='{2}'>\n<title>{3}</title>\n",
             kWidth, bottom + 30, kInk, title)
      << text(10, 16, title, "font-size='16' font-weight='bold'")
      << text(10, 38, "Times as fast, or for disk and memory as small, on a log scale")
      << target_mark(kWidth - 60, 38) << text(kWidth - 10, 38, "target", "text-anchor='end'")
      << grid(axis, bottom);
  for (size_t i = 0; i < bars_.size(); ++i) {
    svg << row(bars_[i], axis, kTop + kRowHeight * (static_cast<double>(i) + 0.5));
  }
  svg << "</svg>\n" << std::flush;
  require(svg.good(), "cannot write {}", file.string());
}

}  // namespace tablesalt::bench
