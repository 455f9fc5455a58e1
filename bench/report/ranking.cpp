#include "bench/report/ranking.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "bench/report/markdown.h"

namespace tablesalt::bench {
namespace {

void print_ranked(const Ranking::Row& row) {
  const auto& [ours, baseline] = row.ms;
  print_row({row.name, ours.summary(), row.baseline, baseline.summary(),
             ratio(Kind::kTime, ours, baseline)});
}

}  // namespace

void Ranking::print_head() { print_columns({"", "ms", "baseline", "its ms", "ratio"}); }

void Ranking::add(Row row) { print_ranked(rows_.emplace_back(std::move(row))); }

void Ranking::print() const {
  std::vector<Row> rows = rows_;
  std::ranges::stable_sort(rows, {}, [](const Row& row) {
    return lead(Kind::kTime, row.ms[kSubject], row.ms[kBaseline]).value_or(HUGE_VAL);
  });
  print_head();
  std::ranges::for_each(rows, print_ranked);
}

}  // namespace tablesalt::bench
