#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <simdjson.h>

#include <deque>

#include "tests/support/random.h"
#include "tests/support/test_server.h"

namespace tablesalt::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

struct Page {
  std::vector<std::string> changes;
  std::string next;
};

Page page_of(const http::Reply& reply) {
  EXPECT_EQ(reply.status, 200) << reply.body;
  simdjson::ondemand::parser parser;
  const simdjson::padded_string body(reply.body);
  simdjson::ondemand::document document = parser.iterate(body);
  Page page;
  for (auto change : document["changes"]) {
    page.changes.emplace_back(std::string_view(simdjson::to_json_string(change)));
  }
  page.next = std::string_view(document["next"]);
  return page;
}

class ChangesTest : public ServerTest {
 protected:
  Page changes(const std::string& query) const { return page_of(get("/v1/changes?" + query)); }

  // Sends a request that waits from now on. Its reply ends when the server hangs up.
  void start_waiting(RawConnection& connection, std::string_view more = "") const {
    connection.send(fmt::format("GET /v1/changes?wait=5m&cursor={}{} HTTP/1.0\r\n\r\n",
                                changes("").next, more));
  }
};

TEST_F(ChangesTest, CrowdWaitsForItsOwnDeviceAndHoldsNothingUp) {
  start();
  std::deque<RawConnection> crowd;
  for (int i = 0; i < 100; ++i) {
    start_waiting(crowd.emplace_back(port()), "&device=awaited");
  }
  write(numbered_events("other", 1));
  EXPECT_THAT(changes("cursor=oldest").changes, SizeIs(1));
  write(numbered_events("awaited", 1));
  for (RawConnection& connection : crowd) {
    EXPECT_THAT(connection.read_to_end(), AllOf(HasSubstr("awaited"), Not(HasSubstr("other"))));
  }
}

TEST_F(ChangesTest, WaitEndsOnHangUpAndOnShutdown) {
  start();
  const auto replies = [&] { return metric(R"(request_seconds_count{route="GET /v1/changes"})"); };
  RawConnection stays(port());
  start_waiting(stays);
  {
    RawConnection leaves(port());
    start_waiting(leaves);
  }
  EXPECT_TRUE(eventually([&] { return replies() == 3; })) << get("/metrics").body;
  stop();
  EXPECT_THAT(stays.read_to_end(), AllOf(HasSubstr(" 200 "), HasSubstr(R"({"changes":[],)")));
}

TEST_F(ChangesTest, CursorOutlivesRestartsOnlyWithRetentionOrAtTheEnd) {
  const std::vector<std::string> retained = {"--change-retention", "1h"};
  start(retained);
  const std::string first = changes("").next;
  write(numbered_events("d", 3));
  stop();
  start(retained);
  write(numbered_events("d", 2, 3));
  server_->kill();
  start(retained);
  const Page all = changes("cursor=" + first);
  EXPECT_THAT(all.changes, SizeIs(5));
  stop();
  start();
  stop();
  start();
  const http::Reply gone = get("/v1/changes?cursor=" + first);
  EXPECT_EQ(gone.status, 410);
  EXPECT_THAT(gone.body, HasSubstr("change_retention"));
  write(numbered_events("d", 1, 5));
  EXPECT_THAT(changes("cursor=" + all.next).changes, ElementsAre(HasSubstr(R"("n":5)")));
}

TEST_F(ChangesTest, LargeHistoryStreamsWhole) {
  start();
  write_large_export();
  const Page all = changes("cursor=oldest");
  ASSERT_THAT(all.changes, SizeIs(20'000));
  EXPECT_THAT(all.changes.back(), HasSubstr(R"("n":19999,)"));
  EXPECT_THAT(changes("cursor=" + all.next).changes, IsEmpty());
}

}  // namespace
}  // namespace tablesalt::testing
