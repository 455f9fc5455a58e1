#include "bench/server/cluster.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "bench/load/singles.h"
#include "bench/report/markdown.h"
#include "bench/suite/intake.h"
#include "bench/suite/query_times.h"
#include "bench/suite/sides.h"
#include "bench/suite/suites.h"

namespace tablesalt::bench {
namespace {

constexpr double kGoalEventsPerSecond = 50e6;
constexpr double kCoresInMachine = 16;

enum class Load { kBatches, kSingles };

Intake take(Server& server, Load load, const Workload& workload) {
  return load == Load::kBatches
             ? measure_intake(server, workload.batches)
             : measure_singles(server, single_requests(server, workload.batches));
}

double sum(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

// The figures of clusters that have this many shards, beside the peer's.
class Layout {
 public:
  explicit Layout(size_t shards)
      : shards_(shards),
        table_(fmt::format("{} × {} replicas, not synced",
                           shards == 1 ? "1 shard" : fmt::format("{} shards", shards),
                           Cluster::kReplicas),
               "one VictoriaMetrics, not synced") {}

  // CPU time runs until the processes are idle, so it includes the flushes that the load caused.
  void measure(const Fleet& fleet, Load load, const Workload& workload, const Options& options) {
    Cluster cluster(options, shards_);
    const std::vector<pid_t> pids = cluster.pids();
    std::vector<double> cpu_ns(pids.size());
    std::ranges::transform(pids, cpu_ns.begin(), cpu_seconds);
    add(take(cluster, load, workload), kSubject);
    std::ranges::for_each(std::span(pids).first(cluster.nodes()), wait_until_idle);
    for (size_t i = 0; i < pids.size(); ++i) {
      cpu_ns[i] = 1e9 * (cpu_seconds(pids[i]) - cpu_ns[i]) / static_cast<double>(fleet.events());
    }
    add_costs(cluster, cpu_ns);
    check_stored(cluster, fleet, workload.stored);
  }

  void add(const Intake& intake, Side side) {
    table_.add(side, Kind::kRate, "events/s", intake.events_per_second);
    table_.add(side, Kind::kCost, "99th percentile reply, ms", intake.p99_reply_ms);
    if (side == kBaseline) {
      table_.add(side, Kind::kCost, kAllProcesses, intake.cpu_ns_per_event);
    }
  }

  void print() const { table_.print(); }

  void print_estimate() const {
    const double cores = total_ns_.median() * kGoalEventsPerSecond / 1e9;
    print_paragraph(fmt::format(
        "**An estimate, not a measurement:** at that cost {} events/s keep {} cores busy, or {} "
        "machines of {} cores. It leaves out syncs, the network, queries, headroom, and the "
        "smaller messages of more shards.",
        figure(kGoalEventsPerSecond), figure(std::ceil(cores)),
        figure(std::ceil(cores / kCoresInMachine)), figure(kCoresInMachine)));
  }

 private:
  static constexpr std::string_view kAllProcesses = "CPU, ns an event: all processes";

  // `cpu_ns` is in the order of `Cluster::pids`.
  void add_costs(Cluster& cluster, std::span<const double> cpu_ns) {
    const auto add_cost = [&](std::string_view of, double ns) {
      table_.add(kSubject, Kind::kCost, fmt::format("CPU, ns an event: {}", of), ns);
    };
    const std::span<const double> appliers = cpu_ns.subspan(1, cluster.nodes() - 1);
    const std::span<const double> nats = cpu_ns.last(Cluster::kNatsServers);
    total_ns_.add(sum(cpu_ns));
    table_.add(kSubject, Kind::kCost, kAllProcesses, sum(cpu_ns));
    add_cost("the node that takes the writes, and applies its shard's", cpu_ns.front());
    add_cost("each replica that only applies",
             sum(appliers) / static_cast<double>(appliers.size()));
    if (shards_ > 1) {  // A NATS server may then lead one stream and follow another.
      add_cost("the NATS servers together", sum(nats));
      return;
    }
    const double leader = nats[cluster.nats_leader()];
    add_cost("the NATS leader", leader);
    add_cost("each NATS follower", (sum(nats) - leader) / static_cast<double>(nats.size() - 1));
  }

  size_t shards_;
  Comparison table_;
  Samples total_ns_;
};

std::array<Layout, 2> measure_layouts(const Fleet& fleet, Load load, const Options& options) {
  const PerSide<Workload> workloads = build_workloads(fleet, options);
  std::array<Layout, 2> layouts = {Layout(1), Layout(2)};
  for (int round = 0; round < options.rounds(2); ++round) {
    for (Layout& layout : layouts) {
      layout.measure(fleet, load, workloads[kSubject], options);
    }
    if (options.with_peer) {
      Peer peer(options);
      const Intake intake = take(peer, load, workloads[kBaseline]);
      check_stored(peer, fleet, workloads[kBaseline].stored);
      for (Layout& layout : layouts) {
        layout.add(intake, kBaseline);
      }
    }
  }
  return layouts;
}

void batches(const Options& options) {
  const Fleet fleet = scaled_fleet(options, Fleet().ticks / 2);
  print_heading(fmt::format("Cluster: {} events in batches", figure(fleet.events())));
  print_paragraph(
      "All nodes and three NATS servers share this machine. NATS does not sync before it replies. "
      "One node takes every write, and the clock runs until every node has applied them. CPU time "
      "is divided by all events, whichever shard they went to.");
  for (const Layout& layout : measure_layouts(fleet, Load::kBatches, options)) {
    layout.print();
    layout.print_estimate();
  }
}

void singles(const Options& options) {
  const Fleet fleet = scaled_fleet(options, 20);
  print_heading(
      fmt::format("Cluster: {} single events over 128 connections", figure(fleet.events())));
  for (const Layout& layout : measure_layouts(fleet, Load::kSingles, options)) {
    layout.print();
  }
}

void print_disk(Cluster& cluster, Server& single) {
  cluster.stop();
  single.stop();
  const auto whole = static_cast<double>(single.disk_bytes());
  print_columns({"compacted", "bytes on disk", "of a single server's"});
  print_row({"a single server", figure(whole), "100%"});
  for (size_t node = 0; node < cluster.nodes(); ++node) {
    const auto bytes = static_cast<double>(cluster.node_bytes(node));
    print_row({fmt::format("node {}, of shard {}", node, cluster.shard_of(node)), figure(bytes),
               fmt::format("{:.0f}%", 100 * bytes / whole)});
  }
}

void reads(const Options& options) {
  const Fleet fleet = scaled_fleet(options);
  print_heading(
      fmt::format("Cluster: queries on {} compacted events, and disk", figure(fleet.events())));
  Cluster cluster(options, 2);
  Tablesalt single(options);
  const PerSide<Server*> servers = {&cluster, &single};
  for (Server* server : servers) {
    const Tally stored = load_fleet(*server, fleet);
    server->compact();
    check_stored(*server, fleet, stored);
  }
  std::vector<Probe> probes = make_probes(fleet_queries(fleet), fleet.history());
  QueryTimes times(probes);
  for (int round = 0; round < options.rounds(); ++round) {
    for (Side side : {kSubject, kBaseline}) {
      times.repeat_each(*servers[side], side);
    }
  }
  times.print("2 shards", "a single server");
  print_disk(cluster, single);
  print_paragraph("NATS also keeps three copies of the recent writes, which are not counted here.");
}

}  // namespace

std::vector<Case> cluster_cases() {
  return {{"cluster-batches", batches}, {"cluster-singles", singles}, {"cluster-reads", reads}};
}

}  // namespace tablesalt::bench
