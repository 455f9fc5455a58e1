#include <fmt/core.h>
#include <gmock/gmock.h>

#include <fstream>

#include "tests/support/certificate.h"
#include "tests/support/server_process.h"

namespace tablesalt::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::string_view kMeters =
    "Device;Time;kWh\n"
    "a;31.01.2024 09:00;1,5\n"
    "a;31.01.2024 09:00;2,5\n"
    "a;31.01.2024 09:00;1,5\n";
constexpr std::string_view kMeterEvents = R"({"device":"a","ts":"2024-01-31T08:00:00Z","kWh":1.5}
{"device":"a","ts":"2024-01-31T08:00:00Z","seq":1,"kWh":2.5}
)";

struct Outcome {
  int status = 0;
  std::string output;
};

class Import : public ::testing::Test {
 protected:
  void serve(const std::vector<std::string>& flags = {}, const Environment& environment = {}) {
    server_.emplace(folder_.path() / "data", flags, environment);
  }

  void serve_with_tokens(const std::vector<std::string>& flags = {}) {
    serve(flags, with_admin_token());
  }

  std::string url() const { return fmt::format("{}:{}", origin_, server_->port()); }

  // A shell command that makes a token of that description the script's own.
  std::string use_token(std::string_view description) {
    http::Client admin = server_->client();
    admin.set_token(kAdmin);
    const std::string reply = admin.post("/v1/tokens", description).body;
    const size_t start = reply.find("tsalt_");
    return "TABLESALT_TOKEN=" + reply.substr(start, reply.find('"', start) - start) + "; ";
  }

  void write(const std::string& name, std::string_view text) {
    std::ofstream(folder_.path() / name) << text;
  }

  // Starts a shell script in the folder. Its `import` is the command, aimed at the test's server.
  Process start(std::string_view script) {
    return Process({"sh", "-c",
                    fmt::format(R"(cd '{}'; import() {{ '{}' import --url {} "$@"; }}; {})",
                                folder_.path().string(), built_binary().string(), url(), script)},
                   {{"TABLESALT_TOKEN", ""}});
  }

  Outcome run(std::string_view script) {
    Process process = start(script);
    const int status = process.wait();
    return {status, process.output()};
  }

  std::string stored() { return server_->client().get("/v1/events?format=ndjson").body; }

  TempDir folder_;
  std::optional<ServerProcess> server_;
  std::string origin_ = "http://127.0.0.1";
};

TEST_F(Import, KeepsRowsThatDifferAndASecondTimeChangesNothing) {
  serve();
  write("m.csv", kMeters);
  for (const char* script :
       {"import --tz Europe/Berlin m.csv", "gzip -c m.csv | import --tz Europe/Berlin -"}) {
    const Outcome outcome = run(script);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.output, "imported 3 events, 0 refused\n");
    EXPECT_EQ(stored(), kMeterEvents);
  }
}

TEST_F(Import, DryRunShowsTheEventsAndSendsNothing) {
  serve();
  write("m.csv", kMeters);
  EXPECT_THAT(run("import --dry-run --tz Europe/Berlin m.csv").output,
              AllOf(HasSubstr(std::string(kMeterEvents)), HasSubstr("would import 3 events")));
  EXPECT_EQ(stored(), "");
}

TEST_F(Import, AFaultInTheLastFileStopsItBeforeTheFirstIsSent) {
  serve();
  write("m.csv", kMeters);
  write("unsure.csv", "device,time\nb,01/02/2024\n");
  const Outcome unsure = run("import --tz UTC m.csv unsure.csv");
  EXPECT_EQ(unsure.status, 1);
  EXPECT_THAT(unsure.output, AllOf(HasSubstr("unsure.csv"), HasSubstr("--time-format")));
  EXPECT_THAT(run("gzip -c m.csv | head -c 40 > cut.gz; import --tz UTC m.csv cut.gz").output,
              HasSubstr("cut.gz: it is damaged or cut off"));
  EXPECT_EQ(stored(), "");
}

TEST_F(Import, EveryRowThatTheServerRefusesHasItsLine) {
  serve();
  std::string text = "device,ts\n";
  for (int i = 0; i < 250; ++i) {
    text += fmt::format("d{},2200-01-01T00:00:00Z\n", i);
  }
  write("future.csv", text + "broken\nok,2024-01-31T08:00:00Z\n");
  const Outcome outcome = run("import future.csv");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(
      outcome.output,
      AllOf(HasSubstr("future.csv:2: the time"), HasSubstr("future.csv:251: the time"),
            HasSubstr("future.csv:252: the header"), HasSubstr("imported 1 event, 251 refused")));
  EXPECT_EQ(stored(), "{\"device\":\"ok\",\"ts\":\"2024-01-31T08:00:00Z\"}\n");
}

TEST_F(Import, ManyBatchesFitASmallBodyLimit) {
  serve({"--max-body", "200KiB"});
  std::string text;
  for (int i = 1; i <= 50'000; ++i) {
    text += fmt::format("{{\"device\":\"a\",\"ts\":{},\"v\":{}}}\n", 1'700'000'000 + i / 2, i);
  }
  write("long.jsonl", text);
  EXPECT_EQ(run("import long.jsonl").output, "imported 50000 events, 0 refused\n");
  EXPECT_THAT(server_->client().get("/v1/aggregate?fn=count,sum").body,
              HasSubstr(R"("count":50000,"sum":1250025000)"));
}

TEST_F(Import, WaitsForAServerThatIsStarting) {
  serve();
  write("m.csv", kMeters);
  server_->stop();
  Process import = start("import --tz Europe/Berlin m.csv");
  import.wait_until([&] { return import.output().find("retrying") != std::string::npos; });
  const Process restarted({built_binary(), "serve", "--data", folder_.path() / "data", "--listen",
                           fmt::format("127.0.0.1:{}", server_->port())});
  EXPECT_EQ(import.wait(), 0) << import.output();
  EXPECT_EQ(stored(), kMeterEvents);
}

TEST_F(Import, TakesItsTokenFromTheEnvironment) {
  serve_with_tokens();
  write("m.csv", kMeters);
  const Outcome without = run("import --tz UTC m.csv");
  EXPECT_EQ(without.status, 1);
  EXPECT_THAT(without.output, AllOf(HasSubstr("401"), Not(HasSubstr("retrying"))));
  for (const char* ending : {"", "\r", "\n"}) {
    EXPECT_EQ(
        run(fmt::format("TABLESALT_TOKEN='{}{}'; import --tz UTC m.csv", kAdmin, ending)).output,
        "imported 3 events, 0 refused\n");
  }
  EXPECT_EQ(run("TABLESALT_TOKEN='two\nlines'; import --tz UTC m.csv").output,
            "tablesalt: the token must be one word of ASCII\n");
}

TEST_F(Import, ATokenThatIsNotEnoughStopsItWithTheCause) {
  serve_with_tokens();
  write("m.csv", kMeters);
  for (const auto& [description, cause] :
       {std::pair(R"({"scope":"read"})", "needs the scope write"),
        {R"({"scope":"write","prefix":"b/"})", R"(held to "b/", not "a")"}}) {
    const Outcome outcome = run(use_token(description) + "import --tz UTC m.csv");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.output,
                AllOf(HasSubstr("lines 2 to 4: the server answered 403"), HasSubstr(cause),
                      HasSubstr("with 0 events stored"), Not(HasSubstr("retrying"))));
  }
}

TEST_F(Import, SendsOverTlsOnlyToAServerThatItTrusts) {
  const Certificate certificate(folder_.path());
  serve(certificate.serve_flags());
  write("m.csv", kMeters);
  const std::string trusting = "import --tz Europe/Berlin m.csv --ca-file " + certificate.file;
  EXPECT_THAT(run(trusting).output, HasSubstr("--ca-file needs an https --url"));
  origin_ = "https://localhost";
  EXPECT_THAT(run(trusting).output, HasSubstr("is not accepted: hostname mismatch"));
  origin_ = "https://127.0.0.1";
  const Outcome untrusted = run("import --tz UTC m.csv");
  EXPECT_EQ(untrusted.status, 1);
  EXPECT_THAT(untrusted.output,
              AllOf(HasSubstr("self-signed"), HasSubstr("--ca-file"), Not(HasSubstr("retrying"))));
  EXPECT_EQ(run(trusting).output, "imported 3 events, 0 refused\n");
  EXPECT_EQ(http::Client::for_url(url(), certificate.file).get("/v1/events?format=ndjson").body,
            kMeterEvents);
}

}  // namespace
}  // namespace tablesalt::testing
