#include "base/limits.h"
#include "tests/support/gzipped.h"
#include "tests/support/test_server.h"

namespace tablesalt::testing {
namespace {

constexpr std::string_view kOk = "HTTP/1.1 200 OK\r\n";
constexpr std::string_view kBad = "HTTP/1.1 400 ";
constexpr std::string_view kHeadEnd = "\r\n\r\n";

std::string post_of(std::string_view body, std::string_view headers = "") {
  return fmt::format("POST /v1/events HTTP/1.1\r\nContent-Length: {}\r\n{}\r\n{}", body.size(),
                     headers, body);
}

class Protocol : public ServerTest {
 protected:
  void SetUp() override { start(); }
};

TEST_F(Protocol, ConnectionServesRequestsUntilOneClosesIt) {
  RawConnection connection(port());
  connection.send(post_of(numbered_events("d", 2000)));
  EXPECT_THAT(connection.read_through("}\n"), AllOf(StartsWith(kOk), HasSubstr("keep-alive")));
  connection.send(post_of("{broken"));
  EXPECT_THAT(connection.read_through("]}\n"), StartsWith(kBad));
  connection.send("\r\nGET /healthz HTTP/1.1\r\nConnection: close\r\n\r\n");
  EXPECT_THAT(connection.read_to_end(), AllOf(StartsWith(kOk), HasSubstr("Connection: close")));
}

TEST_F(Protocol, PipelinedRequestsAreAnsweredInOrderAndSeeEachOther) {
  std::string requests;
  for (size_t i = 0; i < 20; ++i) {
    requests += post_of(numbered_events("d", i * 50 + 1));
    requests += "GET /v1/latest HTTP/1.1\r\n\r\n";
  }
  RawConnection connection(port());
  connection.send(requests);
  for (size_t i = 0; i < 20; ++i) {
    ASSERT_THAT(connection.read_through("}\n"), HasSubstr(fmt::format(":{}}}", i * 50 + 1)));
    ASSERT_THAT(connection.read_through("}\n"), HasSubstr(fmt::format("\"value\":{}}}", i * 50)));
  }
}

TEST_F(Protocol, RequestMayComeAByteAtATime) {
  RawConnection connection(port());
  for (const char byte : post_of(numbered_events("d", 1), "Host: localhost\r\n")) {
    connection.send({&byte, 1});
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  EXPECT_THAT(connection.read_through("}\n"), EndsWith("{\"accepted\":1}\n"));
}

TEST_F(Protocol, RequestCutOffStoresNothing) {
  const std::string request = post_of(numbered_events("d", 10));
  RawConnection(port()).send(request.substr(0, request.size() - 1));
  write(numbered_events("whole", 1));
  stop();
  start();
  EXPECT_EQ(stored_events(), 1);
}

TEST_F(Protocol, Http10GetsNoChunksAndTheConnectionEndsTheReply) {
  const std::string events = numbered_events("d", 20'000);
  EXPECT_THAT(reply_to(fmt::format("POST /v1/events HTTP/1.0\r\nContent-Length: {}\r\n\r\n{}",
                                   events.size(), events)),
              EndsWith("{\"accepted\":20000}\n"));
  const std::string reply = reply_to("GET /v1/events?format=ndjson&time_format=s HTTP/1.0\r\n\r\n");
  EXPECT_TRUE(reply.substr(reply.find(kHeadEnd) + kHeadEnd.size()) == events);
}

TEST_F(Protocol, HeadGetsTheHeadersAlone) {
  write(numbered_events("d", 20'000));
  RawConnection connection(port());
  connection.send(
      "HEAD /healthz HTTP/1.1\r\n\r\nHEAD /v1/events HTTP/1.1\r\n\r\n"
      "HEAD /absent HTTP/1.1\r\nConnection: close\r\n\r\n");
  EXPECT_THAT(connection.read_through(kHeadEnd), HasSubstr("Content-Length: 16\r\n"));
  EXPECT_THAT(connection.read_through(kHeadEnd), AllOf(StartsWith(kOk), HasSubstr("chunked")));
  EXPECT_THAT(connection.read_to_end(), AllOf(StartsWith("HTTP/1.1 404"), EndsWith(kHeadEnd)));
}

TEST_F(Protocol, ChunksMayEndAnywhereAndHaveExtensionsAndATrailer) {
  const std::string events = numbered_events("d", 5000);
  std::string request = "POST /v1/events HTTP/1.1\r\nTransfer-Encoding: Chunked\r\n\r\n";
  for (size_t at = 0, size = 1; at < events.size(); at += size, size *= 3) {
    const std::string chunk = events.substr(at, size);
    request += fmt::format("{:X};a=b\r\n{}\r\n", chunk.size(), chunk);
  }
  EXPECT_THAT(reply_to(request + "0\r\nContent-Encoding: gzip\r\n\r\n"
                                 "GET /v1/fields HTTP/1.1\r\nConnection: close\r\n\r\n"),
              AllOf(HasSubstr(R"({"accepted":5000})"), HasSubstr(R"({"fields":["n"]})")));
}

TEST_F(Protocol, ExpectGetsContinueOrTheRefusalBeforeTheBody) {
  RawConnection connection(port());
  connection.send("POST /v1/events HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n");
  EXPECT_EQ(connection.read_through(kHeadEnd), "HTTP/1.1 100 Continue\r\n\r\n");
  connection.send("[]");
  EXPECT_THAT(connection.read_through("}\n"), StartsWith(kOk));
  connection.send(
      "POST /v1/events HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 99999999\r\n\r\n");
  EXPECT_THAT(connection.read_to_end(), StartsWith("HTTP/1.1 413"));
}

TEST_F(Protocol, AnyContentTypeIsTaken) {
  for (const char* type : {"application/x-www-form-urlencoded", "text/plain; charset=latin1"}) {
    EXPECT_EQ(post("/v1/events", numbered_events("d", 1), {{"Content-Type", type}}).status, 200);
  }
}

TEST_F(Protocol, GzippedBodyIsTakenOnlyIfItIsWhole) {
  const http::Headers gzip = {{"Content-Encoding", "gzip"}};
  const std::string packed = gzip_of(numbered_events("a", 1000));
  EXPECT_THAT(post("/v1/events", packed.substr(0, packed.size() - 1), gzip).body,
              HasSubstr("cut off"));
  EXPECT_EQ(post("/v1/events", numbered_events("a", 1), gzip).status, 400);
  EXPECT_EQ(post("/v1/events", packed, {{"Content-Encoding", "br"}}).status, 415);
  EXPECT_EQ(stored_events(), 0);
  EXPECT_EQ(post("/v1/events", packed + gzip_of(numbered_events("b", 1)), gzip).body,
            "{\"accepted\":1001}\n");
}

TEST_F(Protocol, ReplyIsGzippedOnRequest) {
  write(numbered_events("d", 20'000));
  http::Client client = server_->client();
  for (const char* target : {"/v1/events?limit=100", "/v1/events"}) {
    const http::Reply reply = client.request("GET", target, "", {{"Accept-Encoding", "br, gzip"}});
    EXPECT_EQ(reply.header("Content-Encoding"), "gzip");
    const std::string plain =
        client.request("GET", target, "", {{"Accept-Encoding", "gzip;q=0"}}).body;
    // A cursor holds the time of its request.
    const size_t compared = plain.rfind("\"next\"");
    EXPECT_TRUE(http::gunzip(reply.body, 8 * MiB).view().substr(0, compared) ==
                plain.substr(0, compared));
  }
}

TEST_F(Protocol, UnclearFramingIsRefusedAndEndsTheConnection) {
  for (const char* rest :
       {"Transfer-Encoding: gzip\r\n\r\n", "Transfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n",
        "Transfer-Encoding: chunked\r\nContent-Length: 5\r\n\r\n0\r\n\r\n",
        "Content-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
        "Content-Length: 0\r\nContent-Length: 2\r\n\r\n[]", "Content-Length: -1\r\n\r\n",
        "Transfer-Encoding: chunked\r\n\r\nzz\r\n", "no colon\r\n\r\n"}) {
    EXPECT_THAT(
        reply_to(fmt::format("POST /v1/events HTTP/1.1\r\n{}GET /healthz HTTP/1.1\r\n\r\n", rest)),
        AllOf(StartsWith(kBad), HasSubstr("bad_request"), Not(HasSubstr(kOk))))
        << rest;
  }
}

TEST_F(Protocol, OnlyALocalHostAndOriginAreServed) {
  const auto status_with = [&](const char* header, const char* value) {
    return post("/v1/events", numbered_events("d", 1), {{header, value}}).status;
  };
  for (const char* host : {"example.test", "localhost.example.test", "127.0.0.1.example.test:80"}) {
    EXPECT_EQ(status_with("Host", host), 403) << host;
  }
  for (const char* origin : {"https://example.test", "http://localhost.example.test", "null", ""}) {
    EXPECT_EQ(status_with("Origin", origin), 403) << origin;
  }
  EXPECT_EQ(stored_events(), 0);
  for (const char* host : {"localhost", "LOCALHOST:7258", "127.0.0.1", "[::1]:7258"}) {
    EXPECT_EQ(status_with("Host", host), 200) << host;
  }
  EXPECT_EQ(status_with("Origin", "http://localhost:3000"), 200);
}

}  // namespace
}  // namespace tablesalt::testing
