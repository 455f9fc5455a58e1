#include <algorithm>
#include <array>
#include <functional>

#include "bench/require.h"
#include "bench/server/replies.h"
#include "bench/suite/sides.h"
#include "bench/suite/stage.h"
#include "bench/suite/wide/wide.h"
#include "http/gzip.h"

namespace tablesalt::bench {
namespace {

using enum Query::Kind;

constexpr std::array<std::string_view, 2> kOtherFormats = {"ndjson", "csv"};
constexpr size_t kMaxReplyBytes = size_t{1} << 31;
constexpr std::string_view kPeer = "the peer";

Call formatted(const Server& server, const Query& query, std::string_view format,
               std::string_view order = "") {
  std::string target = server.query_target(query);
  add_parameter(target, "format", format);
  add_parameter(target, "order", order);
  return get_call(target, [=](const http::Reply& reply, const Answer& expected) {
    Answer answer = format == "json"  ? read_tablesalt_answer(query, reply.body)
                    : format == "csv" ? read_csv_answer(query, reply.body)
                                      : read_ndjson_answer(query, reply.body);
    if (order == "-time") {
      std::ranges::reverse(answer);
    }
    require(order.empty() || std::ranges::is_sorted(answer, {}, &Point::time),
            "it is out of order");
    compare(std::move(answer), expected,
            {.relative_error = query.kind == kMean ? kRoundingError : 0});
  });
}

// All pages, joined into one reply.
Call paged(const TablesaltApi& server, const Query& query, std::string_view order, size_t limit) {
  Call call = formatted(server, query, "ndjson", order);
  add_parameter(call.name, "limit", std::to_string(limit));
  call.send = [&server, target = call.name](http::Client& client) {
    http::Reply whole{.status = 200};
    server.read_pages(client, target, [&](std::string_view page) { whole.body += page; });
    return whole;
  };
  return call;
}

Call gzipped(const Server& server, const Query& query) {
  const std::string target = server.query_target(query);
  return {target + " with gzip",
          [=](http::Client& client) {
            return client.request("GET", target, {}, {{"Accept-Encoding", "gzip"}});
          },
          [&](const http::Reply& reply, const Answer& expected) {
            server.check_answer(query, http::gunzip(reply.body, kMaxReplyBytes).view(), expected);
          }};
}

Call listing(const std::string& target, std::string_view format, std::vector<std::string> names) {
  std::ranges::sort(names);
  return get_call(target, [=](const http::Reply& reply, const Answer&) {
    require(read_names(format, reply.body) == names, "it has other names");
  });
}

class Reads {
 public:
  explicit Reads(const Trial& trial)
      : trial_(trial),
        stage_(
            trial.fleet, Data::kCompacted, trial.options,
            {{.name = "events", .to = trial.fleet.end()},
             {.name = "latest", .kind = kLatest, .to = trial.fleet.end()},
             {.name = "aggregate", .kind = kMean, .every = Fleet::kTick, .to = trial.fleet.end()}}),
        ours_(dynamic_cast<const Tablesalt&>(*stage_.servers[kSubject])),
        peer_(stage_.servers[kBaseline].get()) {}

  void time_all() {
    for (Probe& probe : stage_.probes) {
      time_route(probe);
    }
    std::vector<std::string> devices(trial_.fleet.devices);
    for (size_t i = 0; i < devices.size(); ++i) {
      devices[i] = trial_.fleet.device(i);
    }
    time_list("devices", devices, "device", "");
    time_list("fields", trial_.fleet.field_names(), "__name__", "m_");
  }

 private:
  Samples time(Probe& probe, const Server& server, const Call& call) const {
    Samples medians;
    for (int round = 0; round < trial_.options.rounds(1); ++round) {
      medians.add(probe.repeat(server, call).median());
    }
    return medians;
  }

  // Returns tablesalt's times.
  Samples time_beside_peer(std::string_view name, Probe& probe,
                           const std::function<Call(const Server&)>& call_to) const {
    Samples ms = time(probe, ours_, call_to(ours_));
    trial_.add(name, ms, kPeer,
               peer_ != nullptr ? time(probe, *peer_, call_to(*peer_)) : Samples());
    return ms;
  }

  void time_route(Probe& probe) const {
    const Query& query = probe.query();
    const Samples json = time_beside_peer(
        query.name, probe, [&](const Server& server) { return usual_call(server, query); });
    const auto time_variant = [&](std::string_view how, const Call& call) {
      trial_.add(fmt::format("{}, {}", query.name, how), time(probe, ours_, call), "plain json",
                 json);
    };
    for (std::string_view format : kOtherFormats) {
      time_variant(format, formatted(ours_, query, format));
    }
    if (query.kind == kMean) {
      return;  // It has no pages, and its reply may be too short to be compressed.
    }
    time_beside_peer(query.name + ", gzip", probe,
                     [&](const Server& server) { return gzipped(server, query); });
    const size_t limit = std::min<size_t>(trial_.fleet.events() / 10, 1000);
    time_variant(fmt::format("pages of {}", limit), paged(ours_, query, "", limit));
    if (query.kind == kLatest) {
      return;
    }
    for (std::string_view order : {"time", "-time"}) {
      for (std::string_view format : {"json", "ndjson", "csv"}) {
        time_variant(fmt::format("{}, order={}", format, order),
                     formatted(ours_, query, format, order));
      }
      time_variant(fmt::format("pages of {}, order={}", limit, order),
                   paged(ours_, query, order, limit));
    }
  }

  // The peer gives these names as the values of a label, with a prefix.
  void time_list(const std::string& route, const std::vector<std::string>& names,
                 std::string_view label, const std::string& prefix) {
    std::vector<std::string> values(names.size());
    std::ranges::transform(names, values.begin(), [&](const auto& name) { return prefix + name; });
    const std::string peer_target = fmt::format("/api/v1/label/{}/values?start={}&end={}", label,
                                                rfc3339(kEpoch), rfc3339(trial_.fleet.end()));
    Probe& probe = stage_.probes.front();  // Any will do, since these calls know their answers.
    const Samples json = time_beside_peer(route, probe, [&](const Server& server) {
      return &server == peer_ ? listing(peer_target, "json", values)
                              : listing("/v1/" + route, "json", names);
    });
    for (std::string_view format : kOtherFormats) {
      const Call call = listing(fmt::format("/v1/{}?format={}", route, format), format, names);
      trial_.add(fmt::format("{}, {}", route, format), time(probe, ours_, call), "plain json",
                 json);
    }
  }

  const Trial& trial_;
  Stage stage_;
  const Tablesalt& ours_;
  const Server* peer_;  // Null if it is left out.
};

}  // namespace

void time_reads(const Trial& trial) { Reads(trial).time_all(); }

}  // namespace tablesalt::bench
