#include "bench/load/batches.h"
#include "bench/load/probe.h"
#include "bench/load/usage.h"
#include "bench/report/markdown.h"
#include "bench/require.h"
#include "bench/server/replies.h"
#include "bench/suite/intake.h"
#include "bench/suite/sides.h"
#include "bench/suite/suites.h"

namespace tablesalt::bench {
namespace {

using namespace std::chrono_literals;
using enum Query::Kind;

std::string site_of(const std::string& device) { return device.substr(0, device.find('/') + 1); }

void label_sites(const Server& server, const Fleet& fleet) {
  std::string lines;
  for (size_t i = 0; i < fleet.devices; ++i) {
    lines += fmt::format(R"({{"device":"{}","labels":{{"site":"{}"}}}})"
                         "\n",
                         fleet.device(i), site_of(fleet.device(i)));
  }
  http::Reply reply = server.client().post("/v1/labels", lines);
  require(reply.status == 200, "the labels were refused: {}", reply.body);
}

struct SqlQuery {
  Query query;
  Call call;
};

Call call_of(const std::string& statement) {
  return {statement,
          [statement](http::Client& client) { return client.post("/v1/sql", statement); },
          [](const http::Reply& reply, const Answer& expected) {
            compare(read_sql_answer(reply.body), expected, {.relative_error = kRoundingError});
          }};
}

// `devices` is the statement's way to choose the query's devices.
std::string rows_of(const Query& query, std::string_view table, std::string_view devices) {
  std::string rows = fmt::format("FROM {} r {} AND ts >= {} AND ts < {}", table, devices,
                                 unix_ms(query.from), unix_ms(query.to));
  if (!query.field.empty()) {
    rows += fmt::format(" AND field = '{}'", query.field);
  }
  return rows;
}

SqlQuery in_sql(const Query& query, std::string_view devices) {
  std::string rows = rows_of(query, "readings", devices);
  std::string statement =
      query.kind == kRaw
          ? "SELECT device, ts, field, r.value " + rows
          : fmt::format("SELECT '', time_bucket('{}s', ts), field, {}(r.value) {} GROUP BY 2",
                        query.every.count(), query.kind == kMax ? "max" : "avg", rows);
  return {query, call_of(statement)};
}

SqlQuery from_aggregates(Query query, std::string_view devices) {
  query.name += ", from aggregates()";
  std::string table = fmt::format("aggregates('{}s')", query.every.count());
  return {query, call_of(fmt::format("SELECT '', ts, field, {} {} GROUP BY ts",
                                     query.kind == kMax ? "max(max)" : "sum(sum) / sum(count)",
                                     rows_of(query, table, devices)))};
}

std::vector<SqlQuery> sql_queries(const Fleet& fleet) {
  Query small = small_query(fleet);
  std::string site = site_of(small.device);
  std::string by_id = fmt::format("WHERE device = '{}'", small.device);
  Time end = fleet.end();
  Time hour = std::max<Time>(kEpoch, end - 1h);
  auto last_hour = [&](Query query) {
    query.from = hour;
    query.to = end;
    query.bounded = true;
    return query;
  };
  auto site_mean = [&](std::string name) {
    return Query{std::move(name), kMean, "", site, "temp", 1h, kEpoch, end};
  };
  Query joined = site_mean("a site's hourly mean, by a join to labels");
  std::string by_label =
      fmt::format("JOIN labels l USING (device) WHERE name = 'site' AND l.value = '{}'", site);
  Query fleet_max = last_hour(
      {.name = "the fleet's hour, max by 5 min", .kind = kMax, .field = "temp", .every = 5min});
  return {
      in_sql(last_hour(
                 {.name = "one device's hour, one field", .device = small.device, .field = "temp"}),
             by_id),
      in_sql(last_hour({.name = "one device's hour, all fields", .device = small.device}), by_id),
      in_sql(small, by_id),
      in_sql(site_mean("a site's hourly mean, by GLOB"),
             fmt::format("WHERE device GLOB '{}*'", site)),
      in_sql(site_mean("a site's hourly mean, by LIKE"),
             fmt::format("WHERE device LIKE '{}%'", site)),
      in_sql(joined, by_label),
      from_aggregates(joined, by_label),
      in_sql(fleet_max, "WHERE true"),
      from_aggregates(fleet_max, "WHERE true")};
}

void beside_rest(const Fleet& fleet, const Options& options) {
  Tablesalt server(options);
  Workload workload = build_workload(fleet.history(), Encoding::kJson);
  post_batches(server, workload.batches);
  label_sites(server, fleet);
  server.compact();
  wait_until_idle(server.pid());
  print_heading(fmt::format("SQL beside REST, on {} compacted events", figure(fleet.events())));
  Comparison times("SQL", "REST");
  for (const auto& [query, call] : sql_queries(fleet)) {
    Probe probe(query, fleet.history());
    for (int round = 0; round < options.rounds(); ++round) {
      times.add(kSubject, Kind::kCost, query.name + ", ms", probe.repeat(server, call).median());
      times.add(kBaseline, Kind::kCost, query.name + ", ms", probe.repeat(server).median());
    }
  }
  times.print();
}

}  // namespace

std::vector<Case> sql_cases() {
  return {
      {"sql-small",
       [](const Options& options) { beside_rest({.devices = 200, .ticks = 360}, options); }},
      {"sql-large", [](const Options& options) { beside_rest(scaled_fleet(options), options); }}};
}

}  // namespace tablesalt::bench
