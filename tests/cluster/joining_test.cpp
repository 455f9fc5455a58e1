#include <csignal>
#include <future>

#include "base/time.h"
#include "tests/cluster/cluster_test.h"
#include "tests/support/files.h"

namespace tablesalt::testing {
namespace {

class Joining : public ClusterTest {
 protected:
  // Has the node flush, and waits until the stream has lost its start.
  void trim(size_t node) {
    const std::string start = member(read(node, "/v1/changes?cursor=oldest&limit=1"), "next");
    ask(node, "POST", "/v1/admin/compact");
    ASSERT_TRUE(
        eventually([&] { return on(node).get("/v1/changes?cursor=" + start).status == 410; }));
  }

  static std::string run(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), built_binary());
    return run_program(arguments);
  }

  void back_up(size_t node, const std::filesystem::path& into) {
    unpack_backup(read(node, "/v1/admin/backup"), into);
  }

  TempDir folder_;
};

TEST_F(Joining, KilledNodeReplaysTheStream) {
  start(1);
  write(0, fleet_events(10, 10));
  ask(0, "POST", "/v1/admin/compact");
  write(0, fleet_events(10, 10, 10));
  cluster_->kill(0);
  EXPECT_THAT(run({"verify", cluster_->data(0)}), HasSubstr("intact"));
  cluster_->start(0);
  EXPECT_EQ(stored_events(0), 200);
}

TEST_F(Joining, NewNodeWaitsForAPeersBackup) {
  start(1, {.admin_token = std::string(kAdminToken)});
  write(0, fleet_events(50, 100));
  const std::string token = member(ask(0, "POST", "/v1/tokens", R"({"scope":"write"})"), "token");
  trim(0);
  cluster_->stop(0);

  Process& joiner = cluster_->launch(1).process();
  joiner.wait_until([&] { return joiner.output().find("needs a backup") != std::string::npos; });
  EXPECT_EQ(on(1).get("/healthz").status, 200);
  EXPECT_EQ(on(1).get("/readyz").status, 503);
  EXPECT_EQ(on(1).get("/v1/events").status, 503);

  cluster_->start(0);
  write(0, fleet_events(50, 1, 100));
  cluster_->wait_until_ready(1);
  EXPECT_EQ(stored_events(1), 5050);
  EXPECT_EQ(write_with(1, token), 200);
}

TEST_F(Joining, PortStaysOpenWhileANodeJoins) {
  start(0);
  cluster_->nats().kill(0);
  const uint16_t port = cluster_->launch(0).port();
  auto became_ready = std::async(std::launch::async, [port] {
    for (const auto deadline = Clock::now() + std::chrono::minutes(1); Clock::now() < deadline;) {
      RawConnection connection(port);  // throws if it is refused
      connection.send("GET /readyz HTTP/1.0\r\n\r\n");
      if (connection.read_to_end().starts_with("HTTP/1.1 200")) {
        return true;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return false;
  });
  cluster_->nats().start(0);
  EXPECT_TRUE(became_ready.get());
}

TEST_F(Joining, LiveReplicaHoldsTheTrimBack) {
  start(2);
  cluster_->kill(1);
  write(0, fleet_events(10, 10));
  ask(0, "POST", "/v1/admin/compact");
  std::this_thread::sleep_for(std::chrono::seconds(5));
  cluster_->stop(0);
  cluster_->start(1);
  EXPECT_EQ(stored_events(1), 100);
}

TEST_F(Joining, NodeLeftBehindWhileRunningLoadsABackup) {
  start(2, {.flags = {"--replica-timeout=1s"}});
  write(1, fleet_events(10, 10));
  cluster_->node(1).process().signal(SIGSTOP);
  cluster_->nats().kill(0);  // or what it sends would wait in the node's socket
  cluster_->nats().start(0);
  cluster_->wait_until_ready(0);
  write(0, fleet_events(10, 10, 10));
  ask(0, "DELETE", "/v1/events?device=d0");
  trim(0);
  std::this_thread::sleep_for(std::chrono::seconds(2));
  cluster_->node(1).process().signal(SIGCONT);
  cluster_->wait_until_ready(1);
  EXPECT_THAT(cluster_->node(1).output(), HasSubstr("loading a backup"));
  EXPECT_EQ(stored_events(1), 180);
}

TEST_F(Joining, CrashWhileLoadingABackupIsForgotten) {
  start(2);
  write(0, fleet_events(10, 10));
  cluster_->stop(1);
  create_directory(cluster_->data(1) / "incoming");
  remove(cluster_->data(1) / "catalog");
  cluster_->start(1);
  EXPECT_EQ(stored_events(1), 100);
}

TEST_F(Joining, FullStreamRefusesWritesUntilItIsTrimmed) {
  start(1, {.flags = {"--stream-size=1MiB"}});
  const std::string text = fmt::format(R"(,"t":"{:x<1000}")", "");
  size_t stored = 0;
  const auto add = [&] {
    const int status = on(0).post("/v1/events", numbered_events("d", 300, stored, text)).status;
    stored += status == 200 ? 300 : 0;
    return status;
  };
  ASSERT_TRUE(eventually([&] { return add() == 507; }));
  ASSERT_TRUE(eventually([&] { return add() == 200; }));
  EXPECT_EQ(stored_events(0), stored);
}

TEST_F(Joining, NodeStopsWhenNatsLosesTheStreamsEnd) {
  start(1);
  NatsServers& nats = cluster_->nats();
  write(0, fleet_events(1, 1));
  nats.kill(0);
  copy(nats.data(0), folder_.path(), std::filesystem::copy_options::recursive);
  nats.start(0);
  for (size_t n = 1; n < 10; ++n) {
    write(0, fleet_events(1, 1, n));
  }
  nats.kill(0);
  remove_all(nats.data(0));
  copy(folder_.path(), nats.data(0), std::filesystem::copy_options::recursive);
  nats.start(0);
  EXPECT_EQ(on(0).post("/v1/events", fleet_events(1, 1, 10)).status, 503);
  EXPECT_TRUE(eventually([&] {
    return on(0).get("/readyz").body.find("NATS has lost messages") != std::string::npos;
  }));
}

TEST_F(Joining, SingleServersStoreSeedsACluster) {
  start(0);
  {
    ServerProcess alone(cluster_->data(0));
    ASSERT_EQ(alone.client().post("/v1/events", fleet_events(10, 10)).status, 200);
    alone.kill();
  }
  cluster_->start(0);
  cluster_->start(1);
  write(1, fleet_events(10, 1, 10));
  EXPECT_EQ(stored_events(0), 110);
  EXPECT_EQ(stored_events(1), 110);
}

TEST_F(Joining, ForeignStoreIsRefusedAndKept) {
  start(1);
  {
    ServerProcess alone(cluster_->data(1));
    ASSERT_EQ(alone.client().post("/v1/events", fleet_events(10, 10)).status, 200);
  }
  EXPECT_THAT(refusal_of(1), HasSubstr("holds other data than the stream"));
  EXPECT_THAT(refusal_of(1, {"--cluster-name=other", "--shard=0/2"}),
              HasSubstr("tablesalt reshard"));
  EXPECT_THAT(refusal_of(2, {"--shard=1/2"}), HasSubstr("was made with 1 shards"));
  const ServerProcess alone(cluster_->data(1));
  EXPECT_EQ(std::ranges::count(alone.client().get("/v1/events?format=ndjson").body, '\n'), 100);
}

TEST_F(Joining, ReplicaStandsAloneOnlyOnceDetached) {
  start(1);
  write(0, fleet_events(10, 10));
  cluster_->stop(0);
  EXPECT_THAT([&] { ServerProcess(cluster_->data(0)).stop(); },
              ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("is a replica")));
  EXPECT_THAT(refusal_of(0, {"--cluster-name=lost"}), HasSubstr("NATS has no stream"));
  run({"detach", cluster_->data(0)});
  cluster_->start(0, {"--cluster-name=lost"});
  EXPECT_EQ(stored_events(0), 100);
}

TEST_F(Joining, ReshardNeedsTheBackupOfEveryShard) {
  start(2, {.shards = 2});
  write(0, fleet_events(10, 10));
  const std::filesystem::path& root = folder_.path();
  back_up(0, root / "0");
  back_up(1, root / "1");
  Process partial({built_binary(), "reshard", "--shards=1", "--into", root / "new", root / "0"});
  EXPECT_EQ(partial.wait(), 1);
  EXPECT_THAT(partial.output(), HasSubstr("shard 1/2"));
  EXPECT_THAT(run({"reshard", "--shards=1", "--into", root / "new", root / "0", root / "1"}),
              HasSubstr("100 events"));
}

// The steps of docs/cluster.md.
TEST_F(Joining, OneShardBecomesTwo) {
  start(1, {.admin_token = std::string(kAdminToken)});
  write(0, fleet_events(40, 25));
  ask(0, "DELETE", "/v1/events?device=d7");
  for (int device = 0; device < 45; ++device) {
    ask(0, "PUT", fmt::format("/v1/labels?device=d{}", device),
        fmt::format(R"({{"site":"s{}"}})", device % 3));
  }
  const std::string kept = ask(0, "POST", "/v1/tokens", R"({"scope":"write"})");
  const std::string revoked = ask(0, "POST", "/v1/tokens", R"({"scope":"write"})");
  ask(0, "DELETE", "/v1/tokens/" + member(revoked, "id"));
  const auto contents = [&](size_t node) {
    return read(node, "/v1/events") + read(node, "/v1/devices") + read(node, "/v1/tokens") +
           read(node, "/v1/devices?label=site:s1");
  };
  const std::string before = contents(0);

  back_up(0, folder_.path() / "old");
  cluster_->stop(0);
  EXPECT_THAT(
      run({"reshard", "--shards", "2", "--into", folder_.path() / "new", folder_.path() / "old"}),
      HasSubstr("975 events"));
  for (size_t node = 10; node < 14; ++node) {
    if (node < 12) {
      rename(folder_.path() / "new" / std::to_string(node % 2), cluster_->data(node));
    }
    cluster_->start(node, {"--cluster-name=two", fmt::format("--shard={}/2", node % 2)});
  }
  for (size_t node = 10; node < 14; ++node) {
    EXPECT_EQ(contents(node), before);
  }
  for (size_t node = 10; node < 14; ++node) {
    EXPECT_EQ(write_with(node, member(kept, "token")), 200);
    EXPECT_EQ(write_with(node, member(revoked, "token")), 401);
  }
}

}  // namespace
}  // namespace tablesalt::testing
