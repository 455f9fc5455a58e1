#include <csignal>
#include <future>
#include <set>

#include "tests/cluster/cluster_test.h"

namespace tablesalt::testing {
namespace {

// Everything here must hold among the replicas of one shard, and across shards.
class Agreement : public ClusterTest, public ::testing::WithParamInterface<size_t> {
 protected:
  void SetUp() override {
    start(2, {.shards = GetParam(), .admin_token = std::string(kAdminToken)});
  }
};

INSTANTIATE_TEST_SUITE_P(Shards, Agreement, ::testing::Values(1, 2));

TEST_P(Agreement, NextReadOnAnotherNodeSeesAWriteOrDelete) {
  for (size_t round = 0; round < 50; ++round) {
    write(round % 2, fleet_events(4, 1, round));
    ASSERT_EQ(stored_events(1 - round % 2), 4 * (round + 1));
  }
  ask(0, "DELETE", "/v1/events?device=d0&device=d1");
  EXPECT_EQ(stored_events(1), 100);
  ask(1, "DELETE", "/v1/events?all=true");
  EXPECT_EQ(stored_events(0), 0);
}

TEST_P(Agreement, WritesThatShareAMessageKeepTheirOwnFields) {
  const auto event = [](int writer, int n) {
    return fmt::format(R"({{"device":"d{0}","ts":{1},"f{0}":{1},"g{2}":"{0}"}})"
                       "\n",
                       writer, 1'700'000'000 + n, n % 3);
  };
  std::string expected;
  std::vector<std::jthread> writers;
  for (int writer = 10; writer < 34; ++writer) {
    for (int n = 0; n < 30; ++n) {
      expected += event(writer, n);
    }
    writers.emplace_back([&, writer] {
      for (int n = 0; n < 30; ++n) {
        write(0, event(writer, n));
      }
    });
  }
  writers.clear();
  EXPECT_EQ(read(1, "/v1/events?format=ndjson&time_format=s"), expected);
}

TEST_P(Agreement, OneOfRacingConditionalLabelWritesWins) {
  for (int round = 0; round < 12; ++round) {
    const std::string target = fmt::format("/v1/labels?device=d{}", round % 4);
    const std::string etag(on(0).get(target).header("ETag"));
    const auto body_of = [&](size_t racer) {
      return fmt::format(R"({{"by":"{}.{}"}})", round, racer);
    };
    std::vector<std::future<int>> racers;
    racers.reserve(6);
    for (size_t racer = 0; racer < 6; ++racer) {
      racers.push_back(std::async(std::launch::async, [&, racer] {
        return on(racer % 2).request("PUT", target, body_of(racer), {{"If-Match", etag}}).status;
      }));
    }
    std::vector<int> statuses;
    std::ranges::transform(racers, std::back_inserter(statuses), &std::future<int>::get);
    ASSERT_THAT(statuses, ::testing::UnorderedElementsAre(200, 412, 412, 412, 412, 412));
    const std::string winner = body_of(std::ranges::find(statuses, 200) - statuses.begin());
    EXPECT_THAT(read(0, target), HasSubstr(winner));
    EXPECT_THAT(read(1, target), HasSubstr(winner));
  }
  const std::string feed = read(1, "/v1/changes?cursor=oldest");
  EXPECT_EQ(std::ranges::count(feed, '.'), 12) << feed;
}

TEST_P(Agreement, TokensWorkAndEndAtOnceOnEveryNode) {
  for (size_t round = 0; round < 10; ++round) {
    const std::string made = ask(round % 2, "POST", "/v1/tokens", R"({"scope":"write"})");
    EXPECT_EQ(write_with(1 - round % 2, member(made, "token")), 200);
    ask(1 - round % 2, "DELETE", "/v1/tokens/" + member(made, "id"));
    EXPECT_EQ(write_with(round % 2, member(made, "token")), 401);
  }
}

TEST_P(Agreement, NodeThatMissedARevocationDoesNotTakeTheToken) {
  const std::string made = ask(0, "POST", "/v1/tokens", R"({"scope":"write"})");
  cluster_->node(1).process().signal(SIGSTOP);
  ask(0, "DELETE", "/v1/tokens/" + member(made, "id"));
  cluster_->node(1).process().signal(SIGCONT);
  EXPECT_THAT(write_with(1, member(made, "token")), ::testing::AnyOf(401, 503));
}

TEST_P(Agreement, NodesNeverStampTheSameTime) {
  std::string untimed;
  for (int i = 0; i < 5000; ++i) {
    untimed += R"({"device":"d","n":1})";
  }
  auto other = std::async(std::launch::async, [&] { write(1, untimed); });
  write(0, untimed);
  other.get();
  EXPECT_EQ(stored_events(0), 10'000);
  std::set<uint64_t> low_bits;
  std::istringstream lines(read(0, "/v1/events?format=csv&time_format=ns"));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("d,")) {
      low_bits.insert(std::stoull(line.substr(2)) % 256);
    }
  }
  EXPECT_THAT(low_bits, ::testing::ElementsAre(0, 1));
}

TEST_P(Agreement, RequestTooLargeForAMessageStoresNothing) {
  const std::string large = numbered_events("d0", 2000, 0, fmt::format(R"(,"t":"{:x<1000}")", ""));
  const http::Reply reply = on(0).post("/v1/events", fleet_events(8, 1) + large);
  EXPECT_EQ(reply.status, 413);
  EXPECT_THAT(reply.body, HasSubstr("a NATS message may have 1048576"));
  EXPECT_EQ(stored_events(1), 0);
}

TEST_P(Agreement, FeedCursorWorksOnAnyNode) {
  write(0, fleet_events(8, 5));
  write(1, fleet_events(8, 5, 5));
  std::string cursor = "oldest";
  std::string feed;
  for (size_t page = 0; page < 12; ++page) {
    const std::string reply = read(page % 2, "/v1/changes?limit=7&cursor=" + cursor);
    cursor = member(reply, "next");
    feed += reply;
  }
  for (size_t device = 0; device < 8; ++device) {
    size_t at = 0;
    for (size_t n = 0; n < 10; ++n) {
      at = feed.find(fmt::format(R"("device":"d{}")", device), at + 1);
      ASSERT_NE(at, std::string::npos);
      EXPECT_THAT(feed.substr(at, feed.find('}', at) - at), EndsWith(fmt::format(":{}", n)));
    }
    EXPECT_EQ(feed.find(fmt::format(R"("device":"d{}")", device), at + 1), std::string::npos);
  }
  for (size_t device = 0; device < 4; ++device) {
    auto waiting = std::async(std::launch::async,
                              [&] { return read(0, "/v1/changes?wait=50s&cursor=" + cursor); });
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    write(1, numbered_events(fmt::format("d{}", device), 1, 77));
    const std::string reply = waiting.get();
    EXPECT_THAT(reply, HasSubstr(R"("n":77)"));
    cursor = member(reply, "next");
  }
}

}  // namespace
}  // namespace tablesalt::testing
