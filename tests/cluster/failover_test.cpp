#include <csignal>
#include <mutex>
#include <set>
#include <sstream>

#include "base/time.h"
#include "tests/cluster/cluster_test.h"

namespace tablesalt::testing {
namespace {

using namespace std::chrono_literals;
using Lines = std::set<std::string>;

constexpr size_t kNodes = 4;
constexpr size_t kDevices = 8;  // some of each shard

// Three NATS servers and two shards of two replicas, with a writer on each node.
class Failover : public ClusterTest {
 protected:
  void SetUp() override {
    start(kNodes, {.shards = 2, .nats_servers = 3});
    for (size_t node = 0; node < kNodes; ++node) {
      ports_[node] = cluster_->node(node).port();
    }
    start_writers();
    ASSERT_TRUE(writes_go_on());
  }

  // Waits until each of those nodes has acknowledged a write that was sent after this call.
  bool writes_go_on(std::initializer_list<size_t> nodes = {0, 1, 2, 3}) {
    const auto start = Clock::now();
    const bool all = eventually([&] {
      return std::ranges::all_of(nodes, [&](size_t node) { return sent_at_[node].load() > start; });
    });
    fmt::print("waited {} ms for writes\n", (Clock::now() - start) / 1ms);
    return all;
  }

  void restart(size_t node, const std::vector<std::string>& flags = {}) {
    cluster_->start(node, flags);
    ports_[node] = cluster_->node(node).port();
  }

  // What is wrong, or "" if every node takes writes and has the same events, with all acknowledged.
  std::string fault() {
    if (!writes_go_on()) {
      return "a node takes no writes";
    }
    writers_.clear();
    // A write that got 503 may yet be stored between two exports, so they get further tries.
    std::string found = fault_in_exports();
    for (int tries = 0; tries < 3 && !found.empty(); ++tries) {
      std::this_thread::sleep_for(1s);
      found = fault_in_exports();
    }
    start_writers();
    return found;
  }

  // NATS 2.9 can corrupt a leader's copy when it comes back; see docs/cluster.md. No client can
  // mend that, so a fault is excused if NATS's own files show it.
  void expect_no_fault_once_nats_is_back() {
    std::this_thread::sleep_for(1s);
    const std::string found = fault();
    const NatsServers& nats = cluster_->nats();
    if (!found.empty() && !(nats.copies_agree("tablesalt_0") && nats.copies_agree("tablesalt_1"))) {
      GTEST_SKIP() << "NATS's own copies of a stream differ, and " << found;
    }
    EXPECT_EQ(found, "");
  }

  void kill_nats(size_t server) {
    cluster_->nats().kill(server);
    EXPECT_EQ(fault(), "");
    cluster_->nats().start(server);
    expect_no_fault_once_nats_is_back();
  }

  void pause_nats(size_t server) {
    cluster_->nats().process(server).signal(SIGSTOP);
    EXPECT_EQ(fault(), "");
    cluster_->nats().process(server).signal(SIGCONT);
    expect_no_fault_once_nats_is_back();
  }

  // Of the first shard's stream.
  size_t leader() { return cluster_->nats().leader_of("tablesalt_0"); }
  size_t follower() { return (leader() + 1) % 3; }

 private:
  void start_writers() {
    for (size_t node = 0; node < kNodes; ++node) {
      writers_.emplace_back(
          [this, node](const std::stop_token& stop) { keep_writing(node, stop); });
    }
  }

  void keep_writing(size_t node, const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const size_t n = next_++;
      const auto start = Clock::now();
      int status = 0;
      try {
        status = http::Client("127.0.0.1", ports_[node], 20s)
                     .post("/v1/events", fleet_events(kDevices, 1, n))
                     .status;
        EXPECT_THAT(status, ::testing::AnyOf(200, 503));
      } catch (const std::runtime_error&) {
        status = 0;  // the node is down
      }
      if (status == 200) {
        const std::lock_guard lock(mutex_);
        acknowledged_.push_back(n);
        sent_at_[node] = start;
      }
      std::this_thread::sleep_for(status == 200 ? 5ms : 100ms);
    }
  }

  // Each node answers for its own shard from its own store.
  std::string fault_in_exports() const {
    const Lines stored = export_of(0);
    for (const size_t n : acknowledged_) {
      for (size_t device = 0; device < kDevices; ++device) {
        if (!stored.contains(fmt::format("d{},{},{}", device, 1'700'000'000 + n, n))) {
          return fmt::format("node 0 lacks write {}; it gave {}", n, *stored.begin());
        }
      }
    }
    for (size_t node = 1; node < kNodes; ++node) {
      if (export_of(node) != stored) {
        return fmt::format("node {} differs from node 0", node);
      }
    }
    return "";
  }

  // It has at least a header, or an error.
  Lines export_of(size_t node) const {
    Lines lines;
    http::Reply reply;
    for (const auto end = Clock::now() + 15s; reply.status != 200 && Clock::now() < end;) {
      reply = on(node).get("/v1/events?format=csv&time_format=s");
      std::this_thread::sleep_for(reply.status == 200 ? 0ms : 100ms);
    }
    std::istringstream in(reply.body);
    for (std::string line; std::getline(in, line);) {
      lines.insert(line);
    }
    return lines;
  }

  std::array<std::atomic<uint16_t>, kNodes> ports_;
  std::array<std::atomic<Clock::time_point>, kNodes> sent_at_;  // of the last write acknowledged
  std::atomic<size_t> next_ = 0;
  std::mutex mutex_;
  std::vector<size_t> acknowledged_;
  std::vector<std::jthread> writers_;
};

TEST_F(Failover, KilledLeaderLosesNothing) { kill_nats(leader()); }
TEST_F(Failover, KilledFollowerLosesNothing) { kill_nats(follower()); }
TEST_F(Failover, PausedLeaderLosesNothing) { pause_nats(leader()); }
TEST_F(Failover, PausedFollowerLosesNothing) { pause_nats(follower()); }

TEST_F(Failover, KilledAndPausedNodesLoseNothing) {
  cluster_->kill(0);
  cluster_->node(1).process().signal(SIGSTOP);
  EXPECT_TRUE(writes_go_on({2, 3}));
  EXPECT_GT(stored_events(2), 0);
  EXPECT_GT(stored_events(3), 0);
  restart(0);
  cluster_->node(1).process().signal(SIGCONT);
  EXPECT_EQ(fault(), "");
}

TEST_F(Failover, NodeCutOffFromNatsServesNothingStale) {
  const size_t only = follower();
  cluster_->stop(0);
  restart(0, {"--nats=" + cluster_->nats().url(only)});
  cluster_->nats().process(only).signal(SIGSTOP);
  EXPECT_TRUE(writes_go_on({1, 2, 3}));
  const http::Reply reply = on(0).get("/v1/latest");
  EXPECT_EQ(reply.status, 503);
  EXPECT_THAT(reply.body, HasSubstr("NATS"));
  EXPECT_EQ(on(0).get("/readyz").status, 503);
  EXPECT_EQ(on(0).get("/metrics").status, 200);
  EXPECT_TRUE(eventually([&] { return on(1).get("/v1/latest").status == 200; }));
  cluster_->nats().process(only).signal(SIGCONT);
  expect_no_fault_once_nats_is_back();
}

}  // namespace
}  // namespace tablesalt::testing
