#include "server/service.h"
#include "tests/support/scripted_disk.h"
#include "tests/support/test_server.h"

namespace tablesalt::testing {
namespace {

using Operating = ServerTest;

TEST_F(Operating, MetricsCountEventsRefusalsAndReplies) {
  start({"--tablets", "1"});
  write(numbered_events("d", 5));
  EXPECT_EQ(post("/v1/events", numbered_events("d", 2) + "{}\n{}\nbroken").status, 400);
  EXPECT_EQ(get("/absent").status, 404);
  EXPECT_EQ(metric("events_total"), 7);
  EXPECT_EQ(metric(R"(tablet_events_total{tablet="0"})"), 7);
  EXPECT_EQ(metric(R"(events_refused_total{cause="bad_device"})"), 2);
  EXPECT_EQ(metric(R"(events_refused_total{cause="bad_json"})"), 1);
  EXPECT_EQ(metric(R"(requests_total{route="POST /v1/events",status="200"})"), 1);
  EXPECT_EQ(metric(R"(requests_total{route="POST /v1/events",status="400"})"), 1);
  EXPECT_EQ(metric(R"(requests_total{route="other",status="404"})"), 1);
  EXPECT_EQ(metric(R"(request_seconds_count{route="POST /v1/events"})"), 2);
}

TEST_F(Operating, RefusalsAreCountedFromZeroAndIncludeWholeBodies) {
  start({"--max-body", "1KiB"});
  EXPECT_THAT(get("/metrics").body, HasSubstr("events_refused_total{cause=\"too_large\"} 0\n"));
  EXPECT_EQ(post("/v1/events", numbered_events("d", 50)).status, 413);
  EXPECT_EQ(metric(R"(events_refused_total{cause="too_large"})"), 1);
}

TEST_F(Operating, MetricsGiveTheDiskAndTheMemory) {
  start({"--memory", "64MiB"});
  EXPECT_EQ(metric("memory_budget_bytes"), 64 * MiB);
  EXPECT_GT(metric("resident_memory_bytes"), 100 * KiB);
  EXPECT_EQ(metric("disk_size_bytes"), std::filesystem::space(data()).capacity);
}

TEST_F(Operating, MetricsHaveNoLabelThatGrowsWithTheFleet) {
  start();
  write(numbered_events("pump7", 1, 0, R"(,"pump7_temp":1)"));
  EXPECT_EQ(get("/v1/latest?device=pump7").status, 200);
  EXPECT_EQ(get("/pump7").status, 404);
  const http::Reply page = get("/metrics");
  EXPECT_THAT(page.header("Content-Type"), StartsWith("text/plain"));
  EXPECT_THAT(page.body, AllOf(HasSubstr("tablesalt_events_total"), Not(HasSubstr("pump7"))));
}

ScriptedDisk::Script failing(Step::Kind kind, int error) {
  return [=](const Step& step) { return step.kind == kind ? error : 0; };
}

TEST_F(Operating, ServerWhoseLogWritesFailIsNotReadyUntilOneSucceeds) {
  const auto disk = std::make_shared<ScriptedDisk>();
  const Service service({.store = {.folder = data(), .disk = disk}, .http = {.port = 0}});
  http::Client client = http::Client::for_url(service.url());
  disk->follow(failing(Step::Kind::write, EFBIG));
  EXPECT_EQ(client.post("/v1/events", numbered_events("refused", 1)).status, 500);
  EXPECT_EQ(client.get("/readyz").status, 503);
  disk->follow({});
  EXPECT_EQ(client.post("/v1/events", numbered_events("d", 1)).status, 200);
  EXPECT_EQ(client.get("/readyz").status, 200);
}

// In this process, since that is where a disk can be made full.
TEST_F(Operating, ServerWithAFullDiskIsAliveButNotReadyUntilThereIsRoom) {
  const auto disk = std::make_shared<ScriptedDisk>();
  const Service service({.store = {.folder = data(), .disk = disk}, .http = {.port = 0}});
  http::Client client = http::Client::for_url(service.url());
  EXPECT_EQ(client.get("/readyz").status, 200);

  disk->follow(failing(Step::Kind::free_bytes, ENOSPC));
  EXPECT_EQ(client.post("/v1/events", numbered_events("refused", 1)).status, 507);
  EXPECT_EQ(client.get("/readyz").status, 503);
  EXPECT_THAT(client.get("/metrics").body, HasSubstr("\ntablesalt_ready 0\n"));
  EXPECT_EQ(client.get("/healthz").status, 200);
  EXPECT_THAT(client.get("/v1/devices").body, HasSubstr(R"("devices":[])"));

  disk->follow({});
  EXPECT_EQ(client.get("/readyz").status, 200);
  EXPECT_EQ(client.post("/v1/events", numbered_events("d", 1)).status, 200);
}

}  // namespace
}  // namespace tablesalt::testing
