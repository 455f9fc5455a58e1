#include <fmt/core.h>

#include <future>

#include "bench/load/probe.h"
#include "bench/load/singles.h"
#include "bench/report/markdown.h"
#include "bench/server/replies.h"
#include "bench/server/tablesalt.h"
#include "bench/suite/intake.h"
#include "bench/suite/suites.h"

namespace tablesalt::bench {
namespace {

constexpr size_t kTokens = 100'000;

std::vector<std::string> make_tokens(const Server& server, size_t count) {
  constexpr size_t kConnections = 16;
  std::vector<std::string> tokens(count);
  std::vector<std::future<void>> makers;
  makers.reserve(kConnections);
  for (size_t first = 0; first < kConnections; ++first) {
    makers.push_back(std::async(std::launch::async, [&, first] {
      http::Client client = server.client();
      for (size_t i = first; i < count; i += kConnections) {
        tokens[i] = read_tablesalt_token(client.post("/v1/tokens", R"({"scope":"write"})").body);
      }
    }));
  }
  for (auto& maker : makers) {
    maker.get();
  }
  return tokens;
}

// Each request carries another token.
void add_tokens(std::vector<std::string>& requests, const std::vector<std::string>& tokens) {
  for (size_t i = 0; i < requests.size(); ++i) {
    requests[i].insert(requests[i].find('\n') + 1,
                       fmt::format("Authorization: Bearer {}\r\n", tokens[i % tokens.size()]));
  }
}

void tokens(const Options& options) {
  const Fleet fleet = scaled_fleet(options, Fleet().ticks / 2);
  const Fleet few = scaled_fleet(options, 50);
  const Workload batched = build_workload(fleet.history(), Encoding::kJson);
  const Workload single = build_workload(few.history(), Encoding::kJson);
  Comparison batches("with tokens", "without");
  Comparison singles("with tokens", "without");
  for (int round = 0; round < options.rounds(); ++round) {
    for (Side side : {kSubject, kBaseline}) {
      // Both sides make the tokens and restart, so that they differ only in whether tokens are on.
      Tablesalt server(options, {.tokens = true});
      const std::vector<std::string> made = make_tokens(server, options.scaled(kTokens));
      server.stop();
      if (side == kBaseline) {
        server.turn_tokens_off();
      }
      server.start();
      std::vector<std::string> requests = single_requests(server, single.batches);
      if (side == kSubject) {
        add_tokens(requests, made);
      }
      record(measure_singles(server, requests), side, singles);
      check_stored(server, few, single.stored);
      // These start with the same events, and overwrite them.
      record(measure_intake(server, batched.batches), side, batches);
      check_stored(server, fleet, batched.stored);
    }
  }
  print_heading(fmt::format("Batches, with {} tokens", figure(options.scaled(kTokens))));
  batches.print();
  print_heading("Single events, each with another of those tokens");
  singles.print();
}

void tls(const Options& options) {
  const Fleet fleet = scaled_fleet(options, Fleet().ticks / 2);
  const Workload workload = build_workload(fleet.history(), Encoding::kJson);
  std::vector<Probe> probes;
  for (const Query& query : fleet_queries(fleet)) {
    if (query.kind == Query::Kind::kRaw) {
      probes.emplace_back(query, fleet.history());
    }
  }
  print_heading(fmt::format("TLS: {} events in batches", figure(fleet.events())));
  Comparison table("with TLS", "without");
  for (int round = 0; round < options.rounds(); ++round) {
    for (Side side : {kSubject, kBaseline}) {
      Tablesalt server(options, {.tls = side == kSubject});
      record(measure_intake(server, workload.batches), side, table);
      check_stored(server, fleet, workload.stored);
      server.compact();
      for (Probe& probe : probes) {
        table.add(side, Kind::kTime, probe.name() + ", ms", probe.repeat(server).median());
      }
    }
  }
  table.print();
}

}  // namespace

std::vector<Case> access_cases() { return {{"tokens", tokens}, {"tls", tls}}; }

}  // namespace tablesalt::bench
