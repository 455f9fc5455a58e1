#include <fmt/core.h>

#include <optional>

#include "bench/report/markdown.h"
#include "bench/require.h"
#include "bench/suite/intake.h"
#include "bench/suite/stage.h"
#include "bench/suite/suites.h"
#include "tests/support/remote_read.h"

namespace tablesalt::bench {
namespace {

using testing::RemoteFormat;

std::vector<Query> queries_of(const Fleet& fleet) {
  const std::string device = small_query(fleet).device;
  const std::string site = device.substr(0, device.find('/') + 1);
  const Time end = fleet.end();
  const Time recent = std::max(kEpoch, end - std::chrono::minutes(5));
  constexpr auto kLatest = Query::Kind::kLatest;
  return {
      {.name = "one device", .device = device, .to = end},
      {.name = "prefix of 100 devices", .prefix = site, .to = end},
      {.name = "last 5 min of one field",
       .field = "temp",
       .from = recent,
       .to = end,
       .bounded = true},
      {.name = "all of one field", .field = "temp", .to = end},
      {.name = "latest of one device", .kind = kLatest, .device = device, .to = end},
      {.name = "latest of every device", .kind = kLatest, .to = end},
  };
}

Answer remote_answer(const http::Reply& reply) {
  Answer answer;
  const auto results = testing::read_remote_reply(reply, 1);
  for (const testing::RemoteSeries& series : results.front()) {
    const uint64_t id = series_of(series.label("device"), series.label("field"));
    for (const auto& [ms, value] : series.samples) {
      answer.push_back({id, Time(std::chrono::milliseconds(ms)), value});
    }
  }
  return answer;
}

Call remote_read(const Query& query, RemoteFormat format) {
  testing::RemoteQuery asked{
      {{"__name__", "=", "tablesalt_reading"}}, unix_ms(query.from), unix_ms(query.to) - 1};
  if (!query.device.empty()) {
    asked.matchers.push_back({"device", "=", query.device});
  }
  if (!query.prefix.empty()) {
    asked.matchers.push_back({"device", "=~", query.prefix + ".*"});
  }
  if (!query.field.empty()) {
    asked.matchers.push_back({"field", "=", query.field});
  }
  return {"a remote read of " + query.name,
          [body = testing::remote_request({asked}, format)](http::Client& client) {
            return testing::post_remote_request(client, body);
          },
          [](const http::Reply& reply, const Answer& expected) {
            compare(remote_answer(reply), expected, {});
          }};
}

std::string_view between(std::string_view text, std::string_view open, std::string_view close) {
  const size_t start = text.find(open);
  require(start != std::string_view::npos, "{} has no {}", text, open);
  text.remove_prefix(start + open.size());
  return text.substr(0, text.find(close));
}

// The peer has a metric for each field, where tablesalt has a label.
Answer scraped_answer(std::string_view page) {
  Answer answer;
  for (const std::string_view line : split_lines(page)) {
    if (line.starts_with("tablesalt_latest{") || line.starts_with("m_")) {
      const std::string_view field =
          line.starts_with("m_") ? between(line, "m_", "{") : between(line, "field=\"", "\"");
      answer.push_back({series_of(between(line, "device=\"", "\""), field), Time(),
                        std::stod(std::string(between(line, "} ", " ")))});
    }
  }
  return answer;
}

Call scrape(const std::string& target) {
  return get_call(target, [](const http::Reply& reply, const Answer& expected) {
    compare(scraped_answer(reply.body), expected,
            {.relative_error = kRoundingError, .any_time = true});
  });
}

// It is told to look back only one tick, which spares it the rest of history.
Call federate(const Query& query) {
  const std::string selector = query.device.empty()
                                   ? R"({__name__=~"m_.*"})"
                                   : fmt::format(R"({{device="{}"}})", query.device);
  return scrape(fmt::format("/federate?match[]={}&start={}&end={}", escape(selector),
                            unix_ms(query.to - Fleet::kTick) / 1000, unix_ms(query.to) / 1000));
}

// A row of a table: one of tablesalt's routes for Prometheus, beside two other ways to the answer.
struct Row {
  std::string name;
  Probe& probe;
  Call call;
  std::optional<Call> peer_call;  // if not its usual one
  Samples ms;
  Samples usual_ms;
  Samples peer_ms;
};

std::vector<Row> rows_of(Stage& stage) {
  std::vector<Row> rows;
  for (Probe& probe : stage.probes) {
    const Query& query = probe.query();
    if (query.kind == Query::Kind::kLatest) {
      const std::string which = query.device.empty() ? "" : "?device=" + escape(query.device);
      rows.push_back({query.name, probe, scrape("/metrics/devices" + which), federate(query)});
    } else {
      rows.push_back({query.name + ", chunks", probe, remote_read(query, RemoteFormat::chunks)});
      rows.push_back({query.name + ", samples", probe, remote_read(query, RemoteFormat::samples)});
    }
  }
  return rows;
}

void run(const Options& options) {
  const Fleet fleet = scaled_fleet(options);
  Stage stage(fleet, Data::kCompacted, options, queries_of(fleet));
  const auto& [ours, peer] = stage.servers;
  std::vector<Row> rows = rows_of(stage);
  for (int round = 0; round < options.rounds(); ++round) {
    for (Row& row : rows) {
      row.ms.add(row.probe.repeat(*ours, row.call).median());
      row.usual_ms.add(row.probe.repeat(*ours).median());
      if (peer) {
        row.peer_ms.add(
            (row.peer_call ? row.probe.repeat(*peer, *row.peer_call) : row.probe.repeat(*peer))
                .median());
      }
    }
  }
  print_heading(fmt::format("Remote read and /metrics/devices on {} compacted events",
                            figure(fleet.events())));
  print_columns({"ms", "for Prometheus", "/v1/events or /v1/latest",
                 "VictoriaMetrics, export or /federate", "ratio to VictoriaMetrics"});
  for (const Row& row : rows) {
    print_row({row.name, row.ms.summary(), row.usual_ms.summary(), row.peer_ms.summary(),
               ratio(Kind::kTime, row.ms, row.peer_ms)});
  }
}

}  // namespace

std::vector<Case> prometheus_cases() { return {{"remote-read", run}}; }

}  // namespace tablesalt::bench
