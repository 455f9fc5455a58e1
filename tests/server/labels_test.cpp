#include <future>

#include "base/limits.h"
#include "ingest/label_body.h"
#include "tests/support/gzipped.h"
#include "tests/support/test_server.h"

namespace tablesalt::testing {
namespace {

// The members of an object with so many labels.
std::string numbered_labels(size_t count) {
  std::vector<std::string> members(count);
  for (size_t i = 0; i < count; ++i) {
    members[i] = fmt::format(R"("n{}":"v")", i);
  }
  return fmt::to_string(fmt::join(members, ","));
}

std::string merge_line(std::string_view device, std::string_view members) {
  return fmt::format("{{\"device\":\"{}\",\"labels\":{{{}}}}}\n", device, members);
}

class LabelsTest : public ServerTest {
 protected:
  static constexpr std::string_view kTarget = "/v1/labels?device=d";

  void SetUp() override { start(); }

  http::Reply put(std::string_view body, std::string_view if_match) const {
    return server_->client().request("PUT", kTarget, body, {{"If-Match", std::string(if_match)}});
  }
  std::string etag() const { return std::string(get(kTarget).header("ETag")); }
};

TEST_F(LabelsTest, PutNeedsTheCurrentETagIfItGivesOne) {
  const std::string none = etag();
  const http::Reply first = put(R"({"a":"1"})", none);
  EXPECT_EQ(first.status, 200);
  EXPECT_EQ(first.header("ETag"), etag());
  for (const std::string& stale : {none, "W/" + etag(), std::string(R"("")")}) {
    const http::Reply reply = put(R"({"a":"2"})", stale);
    EXPECT_EQ(reply.status, 412) << stale;
    EXPECT_THAT(reply.body, HasSubstr(R"("code":"stale")"));
  }
  EXPECT_EQ(get(kTarget).body, "{\"a\":\"1\"}\n");
  EXPECT_EQ(put(R"({"a":"3"})", none + ", " + etag()).status, 200);
  EXPECT_EQ(put(R"({"a":"4"})", "*").status, 200);
  EXPECT_EQ(post("/v1/labels", "", {{"If-Match", none}}).status, 400);
}

TEST_F(LabelsTest, IfMatchDoesNotOutliveItsRequest) {
  http::Client client = server_->client();
  EXPECT_EQ(client.request("PUT", kTarget, "{}", {{"If-Match", R"("0")"}}).status, 412);
  EXPECT_EQ(client.request("PUT", kTarget, "{}").status, 200);
}

TEST_F(LabelsTest, OfRacingPutsWithOneETagJustOneWinsAndSurvivesAKill) {
  std::string winner;
  for (int round = 0; round < 20; ++round) {
    const std::string seen = etag();
    std::vector<std::future<http::Reply>> racers(6);
    for (size_t racer = 0; auto& reply : racers) {
      reply = std::async(std::launch::async,
                         [this, body = fmt::format(R"({{"by":"{}/{}"}})", round, racer++), seen] {
                           return put(body, seen);
                         });
    }
    std::vector<int> statuses;
    for (auto& racer : racers) {
      const http::Reply reply = racer.get();
      winner = statuses.emplace_back(reply.status) == 200 ? reply.body : winner;
    }
    ASSERT_THAT(statuses, ::testing::UnorderedElementsAre(200, 412, 412, 412, 412, 412));
    ASSERT_EQ(get(kTarget).body, winner);
  }
  const std::string before = etag();
  server_->kill();
  start();
  EXPECT_EQ(get(kTarget).body, winner);
  EXPECT_EQ(etag(), before);
}

TEST_F(LabelsTest, ADeviceCannotPassTheLimitByPutOrByMerges) {
  EXPECT_EQ(put('{' + numbered_labels(kMaxLabels + 1) + '}', "*").status, 400);
  EXPECT_EQ(put('{' + numbered_labels(kMaxLabels) + '}', "*").status, 200);
  const http::Reply reply =
      post("/v1/labels", merge_line("a", R"("x":"1")") + merge_line("d", R"("x":"1")"));
  EXPECT_EQ(reply.status, 400);
  EXPECT_THAT(reply.body, AllOf(HasSubstr("would have 65 labels"), HasSubstr(R"("accepted":0)")));
  EXPECT_EQ(get("/v1/labels?device=a").body, "{}\n");
  EXPECT_EQ(post("/v1/labels", merge_line("d", R"("x":"1","n0":null)")).status, 200);
}

TEST_F(LabelsTest, AGzippedMergeOfSeveralMutationsIsStoredInOrder) {
  std::string body;
  const std::string members = numbered_labels(50);
  for (size_t labels = 0; labels < kLabelsInMutation; labels += 50) {
    body += merge_line(fmt::format("d{}", labels % 1000), members);
  }
  body += merge_line("d0", R"("n1":"last")");
  EXPECT_EQ(post("/v1/labels", gzip_of(body), {{"Content-Encoding", "gzip"}}).body,
            "{\"accepted\":2001}\n");
  EXPECT_THAT(get("/v1/labels?device=d0").body, HasSubstr(R"("n1":"last")"));
  EXPECT_EQ(std::ranges::count(get("/v1/devices?label=n1:v&format=ndjson").body, '\n'), 19);
}

TEST_F(LabelsTest, ABackupHasTheLabelsAndTheirIndex) {
  ASSERT_EQ(put(R"({"site":"lyon"})", "*").status, 200);
  const std::string backup = get("/v1/admin/backup").body;
  stop();
  std::filesystem::remove_all(data());
  unpack_backup(backup, data());
  start();
  EXPECT_THAT(get("/v1/devices?label=site:lyon").body, HasSubstr(R"({"site":"lyon"})"));
}

}  // namespace
}  // namespace tablesalt::testing
