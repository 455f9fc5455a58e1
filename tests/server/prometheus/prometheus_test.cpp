// The server and the files in deploy/ against the real prometheus and promtool.

#include <simdjson.h>

#include <cmath>
#include <fstream>
#include <regex>

#include "tests/server/prometheus/real_prometheus.h"
#include "tests/support/random.h"
#include "tests/support/test_server.h"

namespace tablesalt::testing {
namespace {

using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr int64_t kStart = 1'700'000'000;  // in seconds, of numbered_events

// Names that need each escape of the text format, as JSON.
constexpr std::string_view kAwkwardEvent =
    R"({"device":"a\"} 1 \\ é","ts":1700000000,"line\nbreak":1,"":2,"on":true,"state":"idle"})";

class Prometheus : public ServerTest {
 protected:
  void SetUp() override {
    start_with_tokens();
    admin_.emplace(server_->client()).set_token(kAdmin);
  }

  std::string admin_post(std::string_view target, std::string_view body) {
    http::Reply reply = admin_->post(target, body);
    EXPECT_EQ(reply.status, 200) << reply.body;
    return std::move(reply.body);
  }

  std::string token(std::string_view description = R"({"scope":"read"})") {
    simdjson::dom::parser parser;
    return std::string(parser.parse(admin_post("/v1/tokens", description))["token"]);
  }

  void start_prometheus(const std::string& history = "") {
    prometheus_.emplace(port(), token(), history);
  }

  RemoteResult query(const std::string& promql, int64_t second) const {
    PromAnswer answer =
        prometheus_->ask("query", {{"query", promql}, {"time", std::to_string(second)}});
    EXPECT_EQ(answer.warnings, "");
    return std::move(answer.series);
  }

  double value_of(const std::string& promql, int64_t second) const {
    const RemoteResult result = query(promql, second);
    return result.size() == 1 ? result[0].samples.at(0).second : NAN;
  }

  double rows_decoded() {
    const std::string page = admin_->get("/metrics").body;
    constexpr std::string_view kLead = "\ntablesalt_rows_decoded_total ";
    return std::stod(page.substr(page.find(kLead) + kLead.size()));
  }

  std::optional<http::Client> admin_;
  std::optional<RealPrometheus> prometheus_;
};

TEST(AlertRules, PassTheirTests) {
  Process promtool({"promtool", "test", "rules", kDeploy / "prometheus/alerts_test.yml"});
  EXPECT_EQ(promtool.wait(), 0) << promtool.output();
}

TEST_F(Prometheus, BothPagesOfMetricsPassPromtool) {
  admin_post("/v1/events", kAwkwardEvent);
  admin_post("/v1/labels", R"({"device":"a\"} 1 \\ é","labels":{"note":"\"\\"}})");
  for (const char* page : {"/metrics", "/metrics/devices"}) {
    const std::string file = folder_.path() / "page";
    std::ofstream(file) << admin_->get(page).body;
    ASSERT_THAT(read_file(file), HasSubstr("\ntablesalt_"));
    Process promtool({"sh", "-c", R"(promtool check metrics <"$0")", file});
    EXPECT_EQ(promtool.wait(), 0) << promtool.output();
  }
}

// Prometheus has older samples of its own, which is when it needs read_recent.
TEST_F(Prometheus, PromQlOverOldHistoryGivesWhatWasWritten) {
  admin_post("/v1/events", numbered_events("plant1/pump7", 5000));
  admin_post("/v1/admin/compact", "");
  admin_post("/v1/events", numbered_events("plant1/pump70", 100, 0, R"(,"temp":21.5)"));
  admin_post("/v1/events", kAwkwardEvent);
  admin_post("/v1/labels", R"({"device":"plant1/pump7","labels":{"site":"lyon","Zone":"a"}})");
  start_prometheus("own 1 1600000000\n");

  RemoteSeries written{{{"Zone", "a"},
                        {"__name__", "tablesalt_reading"},
                        {"device", "plant1/pump7"},
                        {"field", "n"},
                        {"site", "lyon"}}};
  for (int64_t n = 0; n < 5000; ++n) {
    written.samples.emplace_back((kStart + n) * 1000, n);
  }
  const int64_t end = kStart + 4999;
  for (const std::string matcher : {R"(device=~"plant1/pump7")", R"(site="lyon")"}) {
    EXPECT_TRUE(query("tablesalt_reading{" + matcher + "}[1y]", end) == RemoteResult{written});
  }
  EXPECT_EQ(value_of("sum(count_over_time(tablesalt_reading[1d]))", end), 5000 + 200 + 3);
  EXPECT_EQ(value_of(R"(sum by (site) (deriv(tablesalt_reading{site!=""}[1h])))", end), 1);
  EXPECT_EQ(value_of(R"(tablesalt_reading{field="line\nbreak",device="a\"} 1 \\ é"})", kStart), 1);
  EXPECT_EQ(value_of(R"(tablesalt_reading{field=""})", kStart), 2);
  EXPECT_EQ(value_of(R"(tablesalt_reading{site="lyon"} - tablesalt_reading offset 1h)", end), 3600);
  EXPECT_THAT(query(R"(tablesalt_reading{device=~"pump7"})", end), IsEmpty());
}

TEST_F(Prometheus, ListsOfSeriesAndFarOffsetsReadLittleHistory) {
  constexpr int64_t kRows = 40'000;
  admin_post("/v1/events", numbered_events("d", kRows, 0, R"(,"state":"idle")"));
  admin_post("/v1/admin/compact", "");
  start_prometheus();
  const double before = rows_decoded();
  // With no times it asks from about -9.2e18 to 9.2e18 milliseconds.
  const PromAnswer listed = prometheus_->ask("series", {{"match[]", "tablesalt_reading"}});
  ASSERT_THAT(listed.series, SizeIs(1));
  EXPECT_EQ(listed.series[0].label("field"), "n");
  EXPECT_EQ(value_of("tablesalt_reading - tablesalt_reading offset 39000s", kStart + 39'500),
            39'000);
  EXPECT_LT(rows_decoded() - before, kRows / 2);
}

TEST_F(Prometheus, QueriesOfOtherMetricsDoNotReachTheServer) {
  start_prometheus();
  EXPECT_THAT(query("other", kStart), IsEmpty());
  EXPECT_THAT(query("tablesalt_reading", kStart), IsEmpty());
  EXPECT_THAT(admin_->get("/metrics").body,
              HasSubstr("requests_total{route=\"POST /api/v1/read\",status=\"200\"} 1\n"));
}

TEST_F(Prometheus, HeldTokenSeesOnlyItsDevices) {
  admin_post("/v1/events", numbered_events("ours/1", 1) + numbered_events("theirs/1", 1));
  admin_post("/v1/labels", R"({"device":"theirs/1","labels":{"site":"lyon"}})");
  prometheus_.emplace(port(), token(R"({"scope":"read","prefix":"ours/"})"));
  const RemoteResult all = query("tablesalt_reading", kStart);
  ASSERT_THAT(all, SizeIs(1));
  EXPECT_EQ(all[0].label("device"), "ours/1");
  for (const std::string matcher : {R"(device="theirs/1")", R"(device=~"t.*")", R"(site="lyon")"}) {
    EXPECT_THAT(query("tablesalt_reading{" + matcher + "}", kStart), IsEmpty());
  }
}

TEST_F(Prometheus, RefusalReachesTheUserAsAWarningWithItsCause) {
  prometheus_.emplace(port(), token(R"({"scope":"write"})"));
  EXPECT_THAT(prometheus_->ask("query", {{"query", "tablesalt_reading"}}).warnings,
              AllOf(HasSubstr("403"), HasSubstr("forbidden")));
}

// Prometheus 2.42 does not ask for chunks, but it serves them. So its own are the reference.
TEST_F(Prometheus, ChunksReadTheSameAsPrometheusOwn) {
  Random random;
  std::string history;
  std::string events;
  int64_t ms = 1'699'999'200'000;  // the start of one of its blocks
  int64_t step = 600'000;
  const auto add = [&](double value) {
    history += fmt::format("tablesalt_reading{{device=\"d\",field=\"v\"}} {} {}.{:03}5\n", value,
                           ms / 1000, ms % 1000);
    events += fmt::format(R"({{"device":"d","ts":{},"v":{}}})", ms, value);
    ms += step;
  };
  for (const int64_t change : {0, 0, 8192, -8191, 8193, -8192, 65536, -65535, 65537, -65536, 524288,
                               -524287, 524289, -524288, -599'000}) {
    step += change;
    add(std::bit_cast<double>(random.bits() & ~(uint64_t{1} << 52)));
  }
  for (int i = 0; i < 300; ++i) {
    add(static_cast<double>(random.between(-3, 3)) / 10);
  }
  admin_post("/v1/events", events);
  start_prometheus(history);
  const std::string request =
      remote_request({{{{"__name__", "=", "tablesalt_reading"}}}}, RemoteFormat::chunks);
  http::Client client = prometheus_->client();
  const http::Reply theirs = post_remote_request(client, request);
  const http::Reply ours = post_remote_request(*admin_, request);
  EXPECT_EQ(ours.header("Content-Type"), theirs.header("Content-Type"));
  const RemoteSeries series = read_remote_reply(ours, 1).at(0).at(0);
  EXPECT_THAT(series.samples, SizeIs(315));
  EXPECT_EQ(series.samples, read_remote_reply(theirs, 1).at(0).at(0).samples);
}

// The queries of the dashboards' panels and, for each variable, of the series that have its label.
std::vector<std::string> dashboard_queries() {
  std::vector<std::string> queries;
  for (const auto& file : std::filesystem::directory_iterator(kDeploy / "grafana/dashboards")) {
    simdjson::dom::parser parser;
    const simdjson::dom::element dashboard = parser.parse(read_file(file));
    for (const auto panel : simdjson::dom::array(dashboard["panels"])) {
      for (const auto target : simdjson::dom::array(panel["targets"])) {
        queries.emplace_back(std::string_view(target["expr"]));
      }
    }
    for (const auto variable : simdjson::dom::array(dashboard["templating"]["list"])) {
      if (std::string_view(variable["type"]) == "query") {
        queries.push_back(std::regex_replace(std::string(variable["query"]),
                                             std::regex(R"(label_values\((.*), (\w+)\))"),
                                             R"($1 unless on ($2) vector(1))"));
      }
    }
  }
  return queries;
}

TEST_F(Prometheus, EveryDashboardQueryAndEveryAlertsMetricGivesData) {
  const int64_t now = std::time(nullptr);
  admin_post("/v1/events", kAwkwardEvent);
  // An hourly sensor, half way between readings, is no longer in a plain query's five minutes.
  admin_post("/v1/events", fmt::format(R"({{"device":"a.1","ts":{},"temp":21.5}})", now - 1800));
  start_prometheus();
  EXPECT_THAT(query("tablesalt_reading", now), IsEmpty());

  std::vector<std::string> queries = dashboard_queries();
  ASSERT_GT(queries.size(), 20);
  const std::string rules = read_file(kDeploy / "prometheus/alerts.yml");
  const std::regex metric(R"(tablesalt_\w+)");
  std::copy(std::sregex_token_iterator(rules.begin(), rules.end(), metric), {},
            std::back_inserter(queries));
  const std::map<std::string, std::string> variables{
      {"$instance", fmt::format("127.0.0.1:{}", port())},
      {"$device", R"((a\\.1|absent))"},
      {"$field", "temp"},
      {"$silence", "7200"},
      {"${silence}", "7200"},
      {"$__rate_interval", "5m"}};
  const auto gives_data = [&](const std::string& text) {
    const RemoteResult result = query(replaced(text, variables), std::time(nullptr));
    return !result.empty() && !std::isnan(result[0].samples.at(0).second);
  };
  const bool all_gave_data = eventually([&] {
    EXPECT_EQ(admin_->post("/v1/events", numbered_events("busy", 1) + "{}").status, 400);
    while (!queries.empty() && gives_data(queries.back())) {
      queries.pop_back();
    }
    return queries.empty();
  });
  ASSERT_TRUE(all_gave_data) << queries.back();
  EXPECT_EQ(
      value_of(R"(tablesalt_latest{device="a\"} 1 \\ é",field="line\nbreak"})", std::time(nullptr)),
      1);
}

}  // namespace
}  // namespace tablesalt::testing
