#include <csignal>
#include <mutex>
#include <set>

#include "base/time.h"
#include "tests/cluster/cluster_test.h"

namespace tablesalt::testing {
namespace {

using Lines = std::set<std::string>;

constexpr std::chrono::seconds kLong(15);
constexpr size_t kNodes = 4;
constexpr size_t kDevices = 8;  // some of each shard

// Three NATS servers and two shards of two replicas, with a writer on each node.
class Failover : public ClusterTest {
 protected:
  void SetUp() override {
    start(kNodes, {.shards = 2, .nats_servers = 3});
    for (size_t node = 0; node < kNodes; ++node) {
      ports_[node] = cluster_->node(node).port();
      writers_.emplace_back(
          [this, node](const std::stop_token& stop) { keep_writing(node, stop); });
    }
    wait_for_writes({0, 1, 2, 3});
  }

  // Returns once each of those nodes has acknowledged a write that was sent after this call.
  void wait_for_writes(std::initializer_list<size_t> nodes) {
    const auto start = Clock::now();
    for (const size_t node : nodes) {
      ASSERT_TRUE(eventually([&] {
        return sent_at_[node].load() > start || (Clock::now() > start + kLong && !nats_is_sound());
      })) << "node "
          << node;
    }
    fmt::print("writes went on after {} ms\n",
               (Clock::now() - start) / std::chrono::milliseconds(1));
  }

  void restart(size_t node, const std::vector<std::string>& flags = {}) {
    cluster_->start(node, flags);
    ports_[node] = cluster_->node(node).port();
  }

  void expect_nothing_lost() {
    wait_for_writes({0, 1, 2, 3});
    writers_.clear();
    if (!nats_is_sound()) {
      GTEST_SKIP() << "NATS's own copies of a stream differ; see docs/cluster.md";
    }
    // Each node answers for its own shard from its own store.
    const auto export_with = [&](size_t node) {
      std::string events;
      EXPECT_TRUE(eventually([&] {
        http::Reply reply = on(node).get("/v1/events?format=csv&time_format=s");
        events = std::move(reply.body);
        return reply.status == 200;
      }));
      Lines lines;
      std::istringstream in(events);
      for (std::string line; std::getline(in, line);) {
        lines.insert(line);
      }
      return lines;
    };
    const Lines stored = export_with(0);
    for (size_t node = 1; node < kNodes; ++node) {
      Lines differing;
      std::ranges::set_symmetric_difference(stored, export_with(node),
                                            std::inserter(differing, differing.end()));
      EXPECT_THAT(differing, ::testing::IsEmpty()) << "node " << node;
    }
    for (const size_t n : acknowledged_) {
      for (size_t device = 0; device < kDevices; ++device) {
        ASSERT_TRUE(stored.contains(fmt::format("d{},{},{}", device, 1'700'000'000 + n, n))) << n;
      }
    }
  }

 private:
  bool nats_is_sound() {
    const NatsServers& nats = cluster_->nats();
    return nats.copies_agree("tablesalt_0") && nats.copies_agree("tablesalt_1");
  }

  void keep_writing(size_t node, const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const size_t n = next_++;
      const auto start = Clock::now();
      int status = 0;
      try {
        status = http::Client("127.0.0.1", ports_[node], std::chrono::seconds(20))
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
      std::this_thread::sleep_for(std::chrono::milliseconds(status == 200 ? 5 : 100));
    }
  }

  std::array<std::atomic<uint16_t>, kNodes> ports_;
  std::array<std::atomic<Clock::time_point>, kNodes> sent_at_;  // of the last write acknowledged
  std::atomic<size_t> next_ = 0;
  std::mutex mutex_;
  std::vector<size_t> acknowledged_;
  std::vector<std::jthread> writers_;
};

TEST_F(Failover, KilledNatsServersLoseNothing) {
  for (const size_t from_leader : {0, 1}) {
    const size_t victim = (cluster_->nats().leader_of("tablesalt_0") + from_leader) % 3;
    cluster_->nats().kill(victim);
    wait_for_writes({0, 1, 2, 3});
    cluster_->nats().start(victim);
    cluster_->nats().wait_until_current(victim);
  }
  expect_nothing_lost();
}

TEST_F(Failover, PausedNatsServersLoseNothing) {
  for (const size_t from_leader : {0, 1}) {
    const size_t victim = (cluster_->nats().leader_of("tablesalt_1") + from_leader) % 3;
    cluster_->nats().process(victim).signal(SIGSTOP);
    wait_for_writes({0, 1, 2, 3});
    cluster_->nats().process(victim).signal(SIGCONT);
    cluster_->nats().wait_until_current(victim);
  }
  expect_nothing_lost();
}

TEST_F(Failover, KilledAndPausedNodesLoseNothing) {
  cluster_->kill(0);
  cluster_->node(1).process().signal(SIGSTOP);
  wait_for_writes({2, 3});
  EXPECT_GT(stored_events(2), 0);
  EXPECT_GT(stored_events(3), 0);
  restart(0);
  cluster_->node(1).process().signal(SIGCONT);
  expect_nothing_lost();
}

TEST_F(Failover, NodeCutOffFromNatsServesNothingStale) {
  const size_t only = (cluster_->nats().leader_of("tablesalt_0") + 1) % 3;
  cluster_->stop(0);
  restart(0, {"--nats=" + cluster_->nats().url(only)});
  cluster_->nats().process(only).signal(SIGSTOP);
  wait_for_writes({1, 2, 3});
  const http::Reply reply = on(0).get("/v1/latest");
  EXPECT_EQ(reply.status, 503);
  EXPECT_THAT(reply.body, HasSubstr("NATS"));
  EXPECT_EQ(on(0).get("/readyz").status, 503);
  EXPECT_EQ(on(0).get("/metrics").status, 200);
  EXPECT_GT(stored_events(1), 0);
  cluster_->nats().process(only).signal(SIGCONT);
  expect_nothing_lost();
}

}  // namespace
}  // namespace tablesalt::testing
