#include "store/shard.h"
#include "tests/cluster/cluster_test.h"
#include "tests/support/random.h"

namespace tablesalt::testing {
namespace {

using Shards = ClusterTest;

constexpr int64_t kStart = 1'700'000'000;
constexpr int64_t kSeconds = 20'000;

std::string any_device(Random& random) {
  return fmt::format("s{}/d{}", random.below(3), random.below(12));
}

std::string any_events(Random& random) {
  std::string lines;
  for (int i = 0; i < 1500; ++i) {
    lines +=
        fmt::format(R"({{"device":"{}","ts":{},"seq":{},"a":{}.{},"{}":{}}})", any_device(random),
                    kStart + random.between(0, kSeconds), random.one_in(20) ? 1 : 0,
                    random.between(-50, 50), random.below(100), random.pick({"b", "c"}),
                    random.pick({"1", "2.5", "true", "\"on\"", "\"7\""}));
  }
  return lines;
}

std::string any_selection(Random& random) {
  const std::array devices = {"device=" + any_device(random),
                              "device=" + any_device(random) + "&device=" + any_device(random),
                              fmt::format("prefix=s{}/", random.below(3)),
                              fmt::format("label=site:{}", random.below(3)),
                              std::string("start_device=s0/d5")};
  const int64_t from = kStart + random.between(0, kSeconds);
  return random.among(devices) +
         (random.one_in(2) ? "" : fmt::format("&from={}&to={}", from, from + kSeconds / 4));
}

std::string any_read(Random& random) {
  const std::string format = random.pick({"", "", "&format=csv"});
  const std::string fields = random.pick({"", "&fields=a", "&where=a>10", "&fields=b,c&where=a<0"});
  const std::array reads = {
      "/v1/events?" + random.pick({"", "order=time&", "order=-time&limit=40&"}),
      std::string("/v1/latest?"),
      fmt::format("/v1/aggregate?fn={}&group={}{}&",
                  random.pick({"mean,min,max", "count,sum", "first,last", "p50,p99", "increase"}),
                  random.pick({"device", "all", "path:1", "label:site"}),
                  random.pick({"", "&every=10m", "&every=1h&fill=previous",
                               "&every=1d&tz=Asia/Kolkata", "&every=5m&fill=linear"}))};
  if (random.one_in(5)) {
    return random.pick({"/v1/devices?", "/v1/fields?"}) + any_selection(random) + format;
  }
  return random.among(reads) + any_selection(random) + fields + format;
}

// A cursor holds the time of its request.
std::string without_cursor(const std::string& reply) {
  return reply.substr(0, reply.rfind(R"("next":")"));
}

TEST_F(Shards, AnswerAsASingleServerDoes) {
  start(3, {.shards = 3});
  Random random;
  const TempDir folder;
  const ServerProcess alone(folder.path());
  const auto on_both = [&](std::string_view method, const std::string& target,
                           const std::string& body = "") {
    const http::Reply expected = alone.client().request(method, target, body);
    ASSERT_EQ(expected.status, 200) << target << ": " << expected.body;
    ASSERT_EQ(without_cursor(ask(random.below(3), method, target, body)),
              without_cursor(expected.body))
        << target;
  };
  for (int round = 0; round < 6 && !HasFailure(); ++round) {
    on_both("POST", "/v1/events", any_events(random));
    for (int i = 0; i < 8; ++i) {
      on_both("PUT", "/v1/labels?device=" + any_device(random),
              fmt::format(R"({{"site":"{}"}})", random.below(3)));
    }
    on_both("DELETE", "/v1/events?" + any_selection(random) + random.pick({"", "&field=b"}));
    ask(random.below(3), "POST", "/v1/admin/compact");
    for (int i = 0; i < 40 && !HasFailure(); ++i) {
      on_both("GET", any_read(random));
    }
    on_both("POST", "/v1/sql",
            "SELECT l.value, field, count(*), max(r.value) FROM labels l JOIN readings r USING "
            "(device) GROUP BY 1, 2 ORDER BY 1, 2");
    on_both("POST", "/v1/sql", "SELECT device, ts, field, count, max, last FROM aggregates('1h')");
  }
}

TEST_F(Shards, LongRepliesAreWholeAndFromOneSnapshot) {
  start(2, {.shards = 2});
  for (size_t first = 0; first < 5000; first += 500) {
    write(0, fleet_events(20, 500, first));
  }
  const std::string expected = read(0, "/v1/aggregate?every=1s&fn=max&format=ndjson");
  EXPECT_EQ(std::ranges::count(expected, '\n'), 100'000);
  EXPECT_EQ(stored_events(0), 100'000);

  http::Client client = on(1);
  const auto pieces = client.download("/v1/aggregate?every=1s&fn=max&format=ndjson");
  std::string got = pieces();
  ask(0, "DELETE", "/v1/events?all=true");
  for (std::string piece; !(piece = pieces()).empty();) {
    got += piece;
  }
  EXPECT_TRUE(got == expected);
}

TEST_F(Shards, FeedGivesEachShardsOwnPartOfADelete) {
  start(2, {.shards = 2});
  ask(0, "DELETE", "/v1/events?all=true");
  ask(0, "DELETE", "/v1/events?device=d0&device=d1&device=d2&device=d3&device=d4");
  const std::string feed = read(1, "/v1/changes?cursor=oldest");
  EXPECT_THAT(feed, AllOf(HasSubstr(R"("shard":"0/2")"), HasSubstr(R"("shard":"1/2")")));
  EXPECT_EQ(feed.find(R"("d3")"), feed.rfind(R"("d3")"));

  const TempDir folder;
  const ServerProcess mirror(folder.path());
  ASSERT_EQ(mirror.client().post("/v1/events", fleet_events(20, 1)).status, 200);
  ASSERT_EQ(mirror.client().request("DELETE", "/v1/events?all=true&shard=1/2").status, 200);
  const std::string left = mirror.client().get("/v1/devices").body;
  for (size_t device = 0; device < 20; ++device) {
    const std::string id = fmt::format("d{}", device);
    EXPECT_EQ(left.find('"' + id + '"') != std::string::npos, shard_of(id, 2) == 0) << id;
  }
}

TEST_F(Shards, EachNodeStoresOnlyItsShare) {
  start(2, {.shards = 2});
  write(0, fleet_events(1000, 3));
  for (size_t node = 0; node < 2; ++node) {
    size_t share = 0;
    for (size_t device = 0; device < 1000; ++device) {
      share += shard_of(fmt::format("d{}", device), 2) == node ? 3 : 0;
    }
    EXPECT_NEAR(share, 1500, 150);
    ask(node, "POST", "/v1/admin/compact");
    EXPECT_THAT(read(node, "/v1/tablets"), Not(HasSubstr(R"("events_written":0,)")));
    cluster_->stop(node);
    Process verify({built_binary(), "verify", cluster_->data(node)});
    EXPECT_EQ(verify.wait(), 0);
    EXPECT_THAT(verify.output(), HasSubstr(fmt::format("with {} rows", share)));
  }
}

TEST_F(Shards, ReadThatNeedsAShardThatIsDownIsAnError) {
  start(2, {.shards = 2});
  write(0, fleet_events(20, 1));
  cluster_->kill(1);
  for (const char* target : {"/v1/events", "/v1/events?order=time", "/v1/latest", "/v1/devices",
                             "/v1/fields", "/v1/aggregate?group=all", "/v1/changes?cursor=oldest",
                             "/v1/events?label=a:b", "/metrics/devices"}) {
    const http::Reply reply = on(0).get(target);
    EXPECT_EQ(reply.status, 503) << target;
    EXPECT_THAT(reply.body, HasSubstr("no replica of shard 1/2 answers")) << target;
  }
  EXPECT_EQ(on(0).post("/v1/sql", "SELECT count(*) FROM readings").status, 503);
  for (size_t device = 0; device < 20; ++device) {
    const std::string id = fmt::format("d{}", device);
    EXPECT_EQ(on(0).get("/v1/latest?device=" + id).status, shard_of(id, 2) == 0 ? 200 : 503);
  }
  write(0, fleet_events(20, 1, 1));
  cluster_->start(1);
  EXPECT_EQ(stored_events(0), 40);
}

}  // namespace
}  // namespace tablesalt::testing
