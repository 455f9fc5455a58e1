#include "bench/suite/query_times.h"

#include "bench/report/markdown.h"

namespace tablesalt::bench {

void QueryTimes::Times::add_round(const Samples& reply_ms) {
  medians.add(reply_ms.median());
  all.add(reply_ms);
}

void QueryTimes::repeat_each(const Server& server, Side side) {
  for (size_t i = 0; i < probes_.size(); ++i) {
    rows_[i][side].add_round(probes_[i].repeat(server));
  }
}

void QueryTimes::ask_each(const Server& server, Side side) {
  for (size_t i = 0; i < probes_.size(); ++i) {
    Samples once;
    once.add(probes_[i].ask(server));
    rows_[i][side].add_round(once);
  }
}

void QueryTimes::print(const std::string& subject, const std::string& baseline) const {
  print_columns({"ms", subject, baseline, "ratio", subject + ", 99th percentile",
                 baseline + ", 99th percentile"});
  for (size_t i = 0; i < probes_.size(); ++i) {
    const auto& [ours, peer] = rows_[i];
    print_row({probes_[i].name(), ours.medians.summary(), peer.medians.summary(),
               ratio(Kind::kTime, ours.medians, peer.medians), ours.p99(), peer.p99()});
  }
}

}  // namespace tablesalt::bench
