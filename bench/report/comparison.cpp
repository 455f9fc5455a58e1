#include "bench/report/comparison.h"

#include <algorithm>
#include <utility>

#include "bench/report/markdown.h"
#include "bench/require.h"

namespace tablesalt::bench {

std::optional<double> lead(Kind kind, const Samples& subject, const Samples& baseline) {
  if (subject.empty() || baseline.empty() || subject.median() == 0 || baseline.median() == 0) {
    return std::nullopt;
  }
  double quotient = subject.median() / baseline.median();
  return kind == Kind::kRate ? quotient : 1 / quotient;
}

std::string ratio(Kind kind, const Samples& subject, const Samples& baseline) {
  std::optional<double> times = lead(kind, subject, baseline);
  if (!times) {
    return "";
  }
  return kind == Kind::kCost ? figure(1 / *times) + "× as much" : figure(*times) + "× as fast";
}

Comparison::Comparison(std::string subject, std::string baseline)
    : titles_{std::move(subject), std::move(baseline)} {}

void Comparison::add(Side side, Kind kind, std::string_view name, double value) {
  auto row = std::ranges::find(rows_, name, &Row::name);
  if (row == rows_.end()) {
    row = rows_.insert(row, {std::string(name), kind});
  }
  row->samples[side].add(value);
}

std::optional<double> Comparison::lead(std::string_view name) const {
  auto row = std::ranges::find(rows_, name, &Row::name);
  require(row != rows_.end(), "no figure is named {}", name);
  return bench::lead(row->kind, row->samples[kSubject], row->samples[kBaseline]);
}

void Comparison::print() const {
  print_columns({"", titles_[kSubject], titles_[kBaseline], "ratio"});
  for (const auto& [name, kind, samples] : rows_) {
    print_row({name, samples[kSubject].summary(), samples[kBaseline].summary(),
               ratio(kind, samples[kSubject], samples[kBaseline])});
  }
}

}  // namespace tablesalt::bench
