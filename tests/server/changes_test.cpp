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

TEST_F(ChangesTest, LabelWritesThatLostARaceAreNoChanges) {
  start();
  const std::string etag(get("/v1/labels?device=d").header("ETag"));
  std::deque<RawConnection> rivals;
  while (rivals.size() < 30) {
    rivals.emplace_back(port());
  }
  for (const RawConnection& rival : rivals) {
    rival.send(fmt::format(
        "PUT /v1/labels?device=d HTTP/1.0\r\nIf-Match: {}\r\nContent-Length: 9\r\n\r\n{}", etag,
        R"({"a":"b"})"));
  }
  for (RawConnection& rival : rivals) {
    rival.read_to_end();
  }
  EXPECT_THAT(changes("cursor=oldest").changes, SizeIs(1));
}

TEST_F(ChangesTest, PagedDeleteSkipsNoDeviceWhenAnotherLosesItsLabel) {
  start();
  http::Client client = server_->client();
  std::string labels;
  for (int i = 100; i < 300; ++i) {
    labels += fmt::format(R"({{"device":"d{}","labels":{{"s":"x"}}}})", i) + '\n';
  }
  ASSERT_EQ(client.post("/v1/labels", labels).status, 200);
  Page page = changes("");
  ASSERT_EQ(client.request("DELETE", "/v1/events?all=true").status, 200);
  std::string deleted;
  while (!(page = changes("label=s:x&limit=1&cursor=" + page.next)).changes.empty()) {
    ASSERT_THAT(page.changes, ElementsAre(HasSubstr(R"("op":"delete")")));
    deleted += page.changes[0];
    const std::string first = page.changes[0].substr(page.changes[0].find('[') + 2, 4);
    ASSERT_EQ(client.request("PUT", "/v1/labels?device=" + first, "{}").status, 200);
  }
  for (int i = 100; i < 300; ++i) {
    EXPECT_THAT(deleted, HasSubstr(fmt::format("d{}", i)));
  }
}

std::string escaped(std::string_view text) {
  return boost::urls::encode(text, boost::urls::unreserved_chars);
}

std::string query_of(simdjson::dom::object parameters) {
  std::string query;
  for (const auto [name, value] : parameters) {
    const auto add = [&, key = name](std::string_view text) {
      query += fmt::format("{}={}&", key, escaped(text));
    };
    if (value.is_array()) {
      for (const std::string_view text : value.get_array()) {
        add(text);
      }
    } else {
      add(value);
    }
  }
  return query.substr(0, query.size() - 1);
}

// Makes a change as docs/changes.md says to.
http::Reply replay(http::Client& client, const std::string& text) {
  simdjson::dom::parser parser;
  const simdjson::dom::element change = parser.parse(text);
  const std::string_view op = change["op"];
  if (op == "write") {
    const size_t event = text.find('{', 1);
    return client.post("/v1/events", text.substr(event, text.size() - event - 1));
  }
  if (op == "delete") {
    return client.request("DELETE", "/v1/events?" + query_of(change["parameters"]));
  }
  const std::string labels = simdjson::minify(change["labels"]);
  if (change["replace"].get_bool()) {
    return client.request("PUT", "/v1/labels?device=" + escaped(change["device"]), labels);
  }
  return client.post("/v1/labels", fmt::format(R"({{"device":{},"labels":{}}})",
                                               simdjson::minify(change["device"]), labels));
}

// Random requests of every kind that changes data.
class Changer {
 public:
  explicit Changer(http::Client client) : client_(std::move(client)) {}

  Random& random() { return random_; }

  void change(size_t times) {
    for (size_t i = 0; i < times; ++i) {
      const size_t kind = random_.below(10);
      const http::Reply reply = kind < 5 ? write() : kind < 7 ? erase() : label();
      EXPECT_THAT(reply.status, ::testing::AnyOf(200, 412)) << reply.body;
      if (random_.one_in(25)) {
        EXPECT_EQ(client_.post("/v1/admin/compact").status, 200);
      }
    }
  }

 private:
  std::string device() { return random_.pick({"a/1", "a/2", "a/é", "a-1", "a0", "b/1", "b&+ c"}); }
  std::string field() { return random_.pick({"temp", "time", "gps.lat", "gps.lon", "x,*"}); }
  std::string site() { return random_.pick({"lyon", "oslo"}); }

  http::Reply write() {
    std::string body;
    for (size_t events = 1 + random_.below(8); events > 0; --events) {
      body += fmt::format(R"({{"device":"{}","ts":{},"seq":{})", device(), random_.below(6),
                          random_.below(2));
      for (size_t cells = random_.below(4); cells > 0; --cells) {
        body += fmt::format(
            R"(,"{}":{})", field(),
            random_.pick({"1", "-2.50", "1e300", "18446744073709551615", "true", R"("7\n")"}));
      }
      body += "}\n";
    }
    return client_.post("/v1/events?precision=ns", body);
  }

  http::Reply erase() {
    const std::string devices =
        random_.pick({"all=true", "prefix=a/", "prefix=a-", "start_device=a/%C3&end_device=b",
                      "device=a0&device=" + escaped(device()), "label=site:" + site()});
    return client_.request(
        "DELETE", "/v1/events?" + devices +
                      random_.pick({"", "&from=1970-01-01T00:00:00.000000002Z"}) +
                      random_.pick({"", "&to=1970-01-01T00:00:00.000000004Z"}) +
                      random_.pick({"", "&fields=gps.*,temp", "&field=" + escaped(field())}));
  }

  http::Reply label() {
    const std::string labels =
        fmt::format(R"({{"{}":"{}"}})", random_.pick({"site", "owner"}), site());
    if (random_.one_in(2)) {
      return client_.post("/v1/labels", fmt::format(R"({{"device":"{}","labels":{}}})", device(),
                                                    random_.pick({labels, R"({"owner":null})"})));
    }
    return client_.request(
        "PUT", "/v1/labels?device=" + escaped(device()), random_.pick({labels, labels, "{}"}),
        random_.one_in(3) ? http::Headers{{"If-Match", R"("stale")"}} : http::Headers{});
  }

  Random random_;
  http::Client client_;
};

TEST_F(ChangesTest, BackupAndFeedGiveASecondServerTheSameData) {
  start({"--change-retention", "1h"});
  Changer changer(server_->client());
  changer.change(30);
  const http::Reply backup = get("/v1/admin/backup");
  const TempDir restored;
  unpack_backup(backup.body, restored.path());
  const ServerProcess second(restored.path());
  http::Client copy = second.client();
  std::string cursor(backup.header("Next-Cursor"));
  EXPECT_EQ(copy.get("/v1/changes?cursor=" + cursor).status, 410);
  for (int round = 0; round < 25 && !HasFailure(); ++round) {
    changer.change(8);
    for (bool more = true; more;) {
      const Page page =
          changes(fmt::format("cursor={}&limit={}", cursor, 1 + changer.random().below(9)));
      for (const std::string& change : page.changes) {
        EXPECT_EQ(replay(copy, change).status, 200) << change;
      }
      cursor = page.next;
      more = !page.changes.empty();
    }
    for (const char* target : {"/v1/events?format=ndjson", "/v1/devices?format=ndjson"}) {
      EXPECT_EQ(copy.get(target).body, get(target).body);
    }
  }
}

}  // namespace
}  // namespace tablesalt::testing
