#include "bench/report/comparison.h"

#include <algorithm>
#include <utility>

#include "bench/report/markdown.h"

namespace tablesalt::bench {

std::string ratio(Kind kind, const Samples& subject, const Samples& baseline) {
  if (subject.empty() || baseline.empty() || subject.median() == 0 || baseline.median() == 0) {
    return "";
  }
  double quotient = subject.median() / baseline.median();
  return figure(kind == Kind::kTime ? 1 / quotient : quotient) +
         (kind == Kind::kCost ? "× as much" : "× as fast");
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

void Comparison::print() const {
  print_columns({"", titles_[kSubject], titles_[kBaseline], "ratio"});
  for (const auto& [name, kind, samples] : rows_) {
    print_row({name, samples[kSubject].summary(), samples[kBaseline].summary(),
               ratio(kind, samples[kSubject], samples[kBaseline])});
  }
}

}  // namespace tablesalt::bench
