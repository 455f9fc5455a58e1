#include "tests/support/test_server.h"

namespace tablesalt::testing {
namespace {

constexpr std::string_view kUplink =
    R"({"end_device_ids":{"device_id":"barn"},"received_at":"2024-05-01T10:00:00Z",)"
    R"("uplink_message":{"f_port":1,"decoded_payload":{"temp":21.5}}})";

class Senders : public ServerTest {
 protected:
  void SetUp() override { start(); }

  std::string rejects() const { return get("/v1/rejects").body; }
};

TEST_F(Senders, APresetIgnoresThePathsAndParametersThatItsSystemAdds) {
  const http::Reply reply = post("/v1/events/ttn/uplink/barn?token=&x=1&device_prefix=a/", kUplink);
  EXPECT_EQ(reply.status, 200);
  EXPECT_EQ(reply.body, "{\"accepted\":1}\n");
  EXPECT_EQ(get("/v1/events?format=ndjson&field=temp").body,
            "{\"device\":\"a/barn\",\"ts\":\"2024-05-01T10:00:00Z\",\"temp\":21.5}\n");
  EXPECT_EQ(post("/v1/events/ttnx", kUplink).status, 404);
}

TEST_F(Senders, RefusedEventsAreA207ForAPresetAndA400ForPointers) {
  const std::string batch = fmt::format("[{},{{}}]", kUplink);
  const http::Reply reply = post("/v1/events/ttn", batch);
  EXPECT_EQ(reply.status, 207);
  EXPECT_THAT(reply.body, HasSubstr(R"("accepted":1,"rejected":1,"errors":[{"index":1,)"));
  EXPECT_THAT(get("/v1/devices").body, HasSubstr("barn"));
  EXPECT_EQ(post("/v1/events/ttn", "{}").status, 207);
  EXPECT_EQ(post("/v1/events?device_path=/end_device_ids/device_id", batch).status, 400);
}

TEST_F(Senders, AMessageWithoutReadingsDoesNotMakeADevice) {
  const http::Reply reply =
      post("/v1/events/chirpstack?event=join", R"({"deviceInfo":{"devEui":"0102030405060708"}})");
  EXPECT_EQ(reply.status, 200);
  EXPECT_EQ(reply.body, "{\"accepted\":0,\"skipped\":1}\n");
  EXPECT_THAT(get("/v1/devices").body, HasSubstr(R"("devices":[])"));
  EXPECT_EQ(rejects(), "{\"rejects\":[]}\n");
}

TEST_F(Senders, ARejectHasItsSenderCauseAndOwnText) {
  post("/v1/events", R"([{"device":"a"},{"temp":1},{"device":"b"}])");
  EXPECT_THAT(rejects(),
              AllOf(StartsWith(R"({"rejects":[{"ts":"2)"), HasSubstr(R"("sender":"127.0.0.1)"),
                    EndsWith(R"("code":"bad_device","index":1,"text":"{\"temp\":1}"}]})"
                             "\n")));
}

TEST_F(Senders, ABodyThatIsRefusedWholeIsARejectInSafeText) {
  const http::Reply reply =
      post("/v1/events/chirpstack", "\n\x1b[2J\xff\xc2\x9b" + std::string(100'000, 'x'));
  EXPECT_EQ(reply.status, 400);
  EXPECT_THAT(reply.body, HasSubstr("choose JSON"));
  EXPECT_THAT(rejects(), HasSubstr(R"("code":"bad_json","text":"\\x0a\\x1b[2J)"
                                   "\uFFFD"
                                   R"(\\x9bxx)"));
  EXPECT_LT(rejects().size(), 1000);
}

TEST_F(Senders, RejectsShowNothingOfHeadersOrTheUrl) {
  for (const char* target : {"/v1/events?secret", "/v1/events?tz=secret", "/v1/events/secret",
                             "/v1/events/ttn/secret?key=secret"}) {
    post(target, "{}", {{"X-Downlink-Apikey", "secret"}});
  }
  EXPECT_THAT(rejects(), AllOf(HasSubstr("bad_parameter"), HasSubstr("not_found"),
                               HasSubstr("bad_event"), Not(HasSubstr("secret"))));
}

TEST_F(Senders, TheLast100RejectsAreKeptNewestFirst) {
  for (int n = 0; n <= 100; ++n) {
    post("/v1/events", fmt::format("n{}.", n));
  }
  const std::string page = rejects();
  EXPECT_THAT(page, AllOf(HasSubstr("n1."), Not(HasSubstr("n0."))));
  EXPECT_LT(page.find("n100."), page.find("n99."));
}

// The request of the sketch in docs/senders.md.
TEST_F(Senders, AMicrocontrollerWithNoClockAndAFailedSensorIsStored) {
  EXPECT_THAT(reply_to("POST /v1/events HTTP/1.0\r\n"
                       "Host: localhost\r\n"
                       "Authorization: Bearer TOKEN\r\n"
                       "Content-Length: 48\r\n\r\n"
                       R"({"device":"esp32-1","temp":21.50,"humidity":nan})"),
              EndsWith("{\"accepted\":1,\"stamped\":1}\n"));
  EXPECT_THAT(get("/v1/events?device=esp32-1").body, HasSubstr(R"(Z","temp":21.5}])"));
}

}  // namespace
}  // namespace tablesalt::testing
