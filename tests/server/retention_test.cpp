#include <fstream>

#include "base/time.h"
#include "tests/support/test_server.h"

namespace tablesalt::testing {
namespace {

class Erasing : public ServerTest {
 protected:
  void start_with(std::string_view toml) {
    const std::filesystem::path file = folder_.path() / "tablesalt.toml";
    std::ofstream(file) << toml;
    start({"--config", file});
  }

  static std::string event(int days_ago, std::string_view members) {
    return fmt::format(R"({{"device":"d","ts":{},{}}})", wall_time() - days_ago * kDay, members);
  }
};

constexpr std::string_view kRadio = R"(
retention = "400d"

[[family]]
name = "alarms"
fields = ["rx.alarm"]
max_versions = 2

[[family]]
name = "radio"
fields = ["rssi", "rx.*"]
max_age = "7d"
)";

TEST_F(Erasing, FieldExpiresByTheFirstFamilyThatHasIt) {
  start();
  write(event(500, R"("ancient":1)") + event(8, R"("temp":1,"rssi":1,"rx":{"snr":1,"alarm":1})"));
  stop();
  start_with(kRadio);
  EXPECT_EQ(get("/v1/fields").body, "{\"fields\":[\"rx.alarm\",\"temp\"]}\n");
  EXPECT_THAT(
      server_->output(),
      AllOf(HasSubstr(R"(the family "radio" removes readings of "rssi", "rx.*" from before)"),
            HasSubstr("beyond the newest 2"), HasSubstr("retention removes all readings")));
}

TEST_F(Erasing, EventIsRefusedOnlyIfEveryReadingHasExpired) {
  start_with(kRadio);
  EXPECT_THAT(post("/v1/events", event(8, R"("rssi":1,"rx":{"snr":1})")).body,
              HasSubstr(R"("code":"expired")"));
  write(event(8, R"("rssi":1,"temp":1)") + event(6, R"("rx":{"snr":1})"));
  EXPECT_EQ(get("/v1/fields").body, "{\"fields\":[\"rx.snr\",\"temp\"]}\n");
}

TEST_F(Erasing, OnlyTheNewestVersionsSurviveCompaction) {
  start_with(kRadio);
  for (int days_ago = 1; days_ago <= 4; ++days_ago) {
    write(event(days_ago, fmt::format(R"("rx":{{"alarm":{}}})", days_ago)));
  }
  ASSERT_EQ(post("/v1/admin/compact").status, 200);
  EXPECT_THAT(get("/v1/aggregate?fn=count,max").body, HasSubstr(R"({"count":2,"max":2})"));
}

TEST_F(Erasing, DeleteSurvivesAKill) {
  start();
  write(numbered_events("kept", 3) + numbered_events("gone", 5));
  ASSERT_EQ(post("/v1/admin/compact").status, 200);
  ASSERT_EQ(server_->client().request("DELETE", "/v1/events?device=gone").status, 200);
  write(numbered_events("gone", 1));
  server_->kill();
  start();
  EXPECT_EQ(stored_events(), 4U);
}

}  // namespace
}  // namespace tablesalt::testing
