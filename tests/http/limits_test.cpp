#include "base/limits.h"

#include <deque>
#include <future>

#include "tests/support/gzipped.h"
#include "tests/support/test_server.h"

namespace tablesalt::testing {
namespace {

using Limits = ServerTest;

constexpr std::string_view kChunked =
    "POST /v1/events HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n";
constexpr std::string_view kReadMemory = R"(memory_bytes{use="reads"})";
constexpr std::string_view kWriteMemory = R"(memory_bytes{use="writes"})";
constexpr std::string_view kLastChunk = "\r\n0\r\n\r\n";

TEST_F(Limits, BodyPastTheLimitIsRefusedHoweverItComes) {
  start({"--max-body", "1MiB"});
  const std::string full(MiB, ' ');
  const http::Headers gzip = {{"Content-Encoding", "gzip"}};
  EXPECT_EQ(post("/v1/events", full).status, 200);
  EXPECT_EQ(post("/v1/events", gzip_of(full), gzip).status, 200);
  EXPECT_EQ(post("/v1/events", std::string(8 * MiB, ' ')).status, 413);
  EXPECT_EQ(post("/v1/events", gzip_of(full + " "), gzip).status, 413);
  EXPECT_THAT(reply_to(fmt::format("{}100000\r\n{}\r\n1\r\n \r\n0\r\n\r\n", kChunked, full)),
              StartsWith("HTTP/1.1 413"));
}

TEST_F(Limits, GzipBombIsRefused) {
  start();
  const std::vector<std::string> four_gigabytes(4096, gzip_of(std::string(MiB, ' ')));
  const http::Reply reply = post("/v1/events", fmt::to_string(fmt::join(four_gigabytes, "")),
                                 {{"Content-Encoding", "gzip"}});
  EXPECT_EQ(reply.status, 413);
  EXPECT_THAT(reply.body, HasSubstr("after gunzip"));
}

TEST_F(Limits, EndlessNestingIsRefused) {
  start();
  for (const char* level : {"[", "[\n", R"({"a":)", "{\"a\":\n", "{\"a\":[\n"}) {
    const std::vector<std::string_view> levels(100'000, level);
    EXPECT_EQ(post("/v1/events", fmt::to_string(fmt::join(levels, ""))).status, 400) << level;
  }
}

TEST_F(Limits, EndlessHeaderOrChunkLineIsRefused) {
  start();
  const std::vector<std::string_view> fields(100'000, "A: b\r\n");
  for (const std::string& request :
       {"GET /" + std::string(MiB, 'a'), "GET / HTTP/1.1\r\nA: " + std::string(MiB, 'b'),
        fmt::format("GET /healthz HTTP/1.1\r\n{}\r\n", fmt::join(fields, "")),
        fmt::format("{}0\r\n{}", kChunked, fmt::join(fields, ""))}) {
    EXPECT_THAT(reply_to(request), StartsWith("HTTP/1.1 431")) << request.substr(0, 70);
  }
  // Newer versions of Beast have a lower limit of their own, and call such a line invalid.
  EXPECT_THAT(reply_to(fmt::format("{}1;{}", kChunked, std::string(MiB, 'x'))),
              AllOf(::testing::AnyOf(StartsWith("HTTP/1.1 431"), StartsWith("HTTP/1.1 400")),
                    HasSubstr("chunk")));
}

TEST_F(Limits, StalledRequestTimesOutWhereverItStops) {
  start({"--request-timeout", "300ms"});
  std::deque<RawConnection> connections;
  for (const std::string_view part : std::initializer_list<std::string_view>{
           "GE", "GET /healthz HTTP/1.1\r\n", "GET /healthz HTTP/1.1\r\nHost: localhost\r\n",
           "POST /v1/events HTTP/1.1\r\nContent-Length: 99\r\n\r\n{\"device\":\"d\",\"n\":1}\n",
           kChunked}) {
    connections.emplace_back(port()).send(part);
  }
  for (RawConnection& connection : connections) {
    EXPECT_THAT(connection.read_to_end(), StartsWith("HTTP/1.1 408"));
  }
  EXPECT_EQ(stored_events(), 0);
}

TEST_F(Limits, IdleConnectionIsClosedWithoutAReply) {
  start({"--idle-timeout", "200ms"});
  EXPECT_EQ(reply_to(""), "");
}

TEST_F(Limits, LengthThatIsNeverSentHoldsUpNobody) {
  start({"--memory", "16MiB"});
  std::deque<RawConnection> idlers;
  for (int i = 0; i < 200; ++i) {
    idlers.emplace_back(port()).send(
        "POST /v1/events HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 30000000\r\n\r\n{");
    ASSERT_THAT(idlers.back().read_through("\r\n\r\n"), HasSubstr("100 Continue"));
  }
  EXPECT_EQ(metric(kWriteMemory), 0);
  write(numbered_events("d", 50'000));
}

TEST_F(Limits, StalledUploadsLoseTheMemoryThatOthersNeed) {
  start({"--memory", "16MiB", "--request-timeout", "1h"});
  RawConnection stalled(port());
  stalled.send("POST /v1/events HTTP/1.1\r\nContent-Length: 30000000\r\n\r\n" +
               std::string(6 * MiB, ' '));
  EXPECT_THAT(stalled.read_to_end(), StartsWith("HTTP/1.1 408"));
  write(numbered_events("d", 50'000));
}

TEST_F(Limits, UploadsLargerThanTheMemoryAllGetThroughWithRetries) {
  start({"--memory", "16MiB"});
  const auto upload = [&](int sender) {
    const std::string events =
        numbered_events(std::to_string(sender), 5'000, 0, fmt::format(R"(,"text":"{:x<500}")", ""));
    return eventually([&] {
      const http::Reply reply = post("/v1/events", events);
      EXPECT_TRUE(reply.status == 200 ||
                  (reply.status == 503 && reply.header("Retry-After") == "1"))
          << reply.body;
      return reply.status != 503;
    });
  };
  std::vector<std::future<bool>> uploads(12);
  for (int sender = 0; auto& outcome : uploads) {
    outcome = std::async(std::launch::async, upload, sender++);
  }
  for (auto& outcome : uploads) {
    EXPECT_TRUE(outcome.get());
  }
  EXPECT_EQ(stored_events(), 12 * 5'000);
  EXPECT_EQ(metric(kWriteMemory), 0);
}

TEST_F(Limits, StalledReadersHoldUpNobodyAndKeepTheirSnapshot) {
  start();
  write_large_export();
  std::deque<RawConnection> readers;
  for (int i = 0; i < 20; ++i) {  // more than there are threads to read with
    readers.emplace_back(port(), 64 * KiB).send("GET /v1/events?format=ndjson HTTP/1.0\r\n\r\n");
    ASSERT_THAT(readers.back().read_through("\r\n\r\n"), StartsWith("HTTP/1.1 200"));
  }
  write(numbered_events("later", 1));
  EXPECT_EQ(post("/v1/admin/compact").status, 200);
  EXPECT_EQ(stored_events(), 20'001);
  EXPECT_EQ(std::ranges::count(readers.front().read_to_end(), '\n'), 20'000);
  readers.clear();
  EXPECT_TRUE(eventually([&] { return metric(kReadMemory) == 0; }));
}

TEST_F(Limits, StalledReaderIsCutOffAfterTheTimeout) {
  start();
  write_large_export();
  stop();
  start({"--request-timeout", "500ms"});
  RawConnection reader(port(), 64 * KiB);
  reader.send("GET /v1/events HTTP/1.1\r\n\r\n");
  ASSERT_THAT(reader.read_through("\r\n\r\n"), StartsWith("HTTP/1.1 200"));
  EXPECT_TRUE(eventually([&] { return metric(kReadMemory) == 0; }));
  EXPECT_FALSE(reader.read_to_end().ends_with(kLastChunk));
  EXPECT_TRUE(reader.was_reset());
}

// Each condition reads every long text as a number, which makes much work of little data.
class SlowQuery : public ServerTest {
 protected:
  std::string prepare(const std::vector<std::string>& flags = {}) {
    start(flags);
    write(numbered_events("d", 2'000, 0, fmt::format(R"(,"v":"0.{:1<10000}")", "")));
    return fmt::format("/v1/aggregate?fields=n{}",
                       fmt::join(std::vector<std::string_view>(64, "&where=v>0"), ""));
  }
};

TEST_F(SlowQuery, PastTheTimeoutGets413) {
  const http::Reply reply = get(prepare({"--query-timeout", "1ms"}));
  EXPECT_EQ(reply.status, 413);
  EXPECT_THAT(reply.body, HasSubstr(R"("code":"query_timeout")"));
}

TEST_F(SlowQuery, StopsWhenItsClientHangsUp) {
  const std::string request = fmt::format("GET {} HTTP/1.1\r\n\r\n", prepare());
  // So many that they cannot be done before the server looks, however fast it is.
  for (unsigned i = 0; i < 16 * std::thread::hardware_concurrency() && i < 500; ++i) {
    RawConnection(port()).send(request);
  }
  EXPECT_TRUE(eventually(
      [&] { return metric(R"(requests_total{route="GET /v1/aggregate",status="499"})") > 0; }));
}

}  // namespace
}  // namespace tablesalt::testing
