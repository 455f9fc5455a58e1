#include <fmt/core.h>

#include "bench/load/batches.h"
#include "bench/load/probe.h"
#include "bench/report/comparison.h"
#include "bench/report/markdown.h"
#include "bench/server/tablesalt.h"
#include "bench/suite/key_model.h"
#include "bench/suite/suites.h"
#include "bench/workload/trips.h"

// These figures are counts, the same in every round, so there is one round.
namespace tablesalt::bench {
namespace {

using namespace std::chrono_literals;

constexpr int kWeek = 7;
constexpr size_t kValuesPerTrip = 3;
constexpr size_t kZoneRank = 9;
constexpr Time kDay = kEpoch + std::chrono::days(3);

Trips trips(const Options& options, int first_day, int days) {
  return {.per_day = options.scaled(72'000), .first_day = first_day, .days = days};
}

Time start_of_day(int day) { return kEpoch + std::chrono::days(day); }

Query one_zone() {
  return {.name = "one zone", .device = Trips::zone(kZoneRank), .to = start_of_day(kWeek)};
}

Query one_zone_on_one_day() {
  return {.name = "one zone on one day",
          .device = Trips::zone(kZoneRank),
          .from = kDay,
          .to = kDay + 24h,
          .bounded = true};
}

Query one_hour() {
  return {.name = "all zones in one hour", .from = kDay + 8h, .to = kDay + 9h, .bounded = true};
}

// Writes a week at a time, to spare memory, and compacts. The server holds the earlier weeks.
void load_weeks(Tablesalt& server, const Options& options, int first, int end) {
  for (int week = first; week < end; ++week) {
    History history = trips(options, week * kWeek, kWeek).history();
    post_batches(server, build_workload(history, Encoding::kJson).batches);
  }
  server.compact();
  size_t events = trips(options, 0, 0).per_day * kWeek * end;
  server.check_count(events * kValuesPerTrip, "", start_of_day(kWeek * end));
}

double rows_decoded(const Server& server, Probe& probe) {
  constexpr std::string_view kCounter = "tablesalt_rows_decoded_total";
  double before = server.metric(kCounter);
  probe.ask(server);
  return server.metric(kCounter) - before;
}

std::string percent(double fraction) { return fmt::format("{:.1f}%", 100 * fraction); }

void row_keys(const Options& options) {
  Trips week = trips(options, 0, kWeek);
  print_heading(fmt::format("Row keys: {} trips in a week", figure(week.per_day * kWeek)));
  print_paragraph(
      "The salted key is measured on the server. The others are modelled: the week's rows are "
      "sorted, split into 8 tablets of equally many rows and packed into blocks of 4,096; a query "
      "reads only blocks that hold a match; and the writes are those of the next day.");
  Tablesalt server(options);
  load_weeks(server, options, 0, 1);
  KeyModel time_first(KeyModel::Order::kTimeFirst, week.history());
  KeyModel zone_first(KeyModel::Order::kZoneFirst, week.history());
  History next_day = trips(options, kWeek, 1).history();
  print_columns({"", "ideal", "salted, measured", "time first, modelled", "zone first, modelled"});
  print_row({"writes in the busiest tablet", percent(1.0 / static_cast<double>(server.tablets())),
             percent(server.busiest_tablet_share()),
             percent(time_first.busiest_tablet_share(next_day)),
             percent(zone_first.busiest_tablet_share(next_day))});
  for (const Query& query : {one_zone(), one_zone_on_one_day(), one_hour()}) {
    Probe probe(query, week.history());
    size_t matches = probe.values() / kValuesPerTrip;
    print_row({"rows read for " + query.name, figure(matches), figure(rows_decoded(server, probe)),
               figure(time_first.rows_read(query)), figure(zone_first.rows_read(query))});
  }
}

void long_history(const Options& options) {
  constexpr int kWeeks = 100;
  print_heading("Rows decoded with 100 times the history, fully compacted");
  std::vector<Probe> probes =
      make_probes({one_zone_on_one_day(), one_hour()}, trips(options, 0, kWeek).history());
  Tablesalt server(options);
  Comparison table("100 weeks", "1 week");
  auto record_rows = [&](Side side) {
    for (Probe& probe : probes) {
      table.add(side, Kind::kCost, probe.name(), rows_decoded(server, probe));
    }
  };
  load_weeks(server, options, 0, 1);
  record_rows(kBaseline);
  load_weeks(server, options, 1, kWeeks);
  record_rows(kSubject);
  table.print();
}

}  // namespace

std::vector<Case> key_cases() { return {{"row-keys", row_keys}, {"long-history", long_history}}; }

}  // namespace tablesalt::bench
