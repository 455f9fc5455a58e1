#include <algorithm>
#include <csignal>
#include <fstream>

#include "tests/support/certificate.h"
#include "tests/support/test_server.h"

namespace tablesalt::testing {
namespace {

class TlsTest : public ServerTest {
 protected:
  void SetUp() override { start(certificate_.serve_flags()); }

  http::Client client_trusting(const std::string& file) const {
    return http::Client::for_url(fmt::format("https://127.0.0.1:{}/", port()), file);
  }

  Certificate certificate_{folder_.path()};
};

TEST_F(TlsTest, CarriesLargeWritesAndStreamedRepliesButNoPlainHttp) {
  http::Client client = client_trusting(certificate_.file);
  EXPECT_EQ(client.post("/v1/events", numbered_events("d", 50'000)).body, "{\"accepted\":50000}\n");
  EXPECT_EQ(std::ranges::count(client.get("/v1/events?format=ndjson").body, '\n'), 50'000);
  EXPECT_EQ(client.post("/nowhere", std::string(1'000'000, 'x')).status, 404);
  EXPECT_THROW(get("/healthz"), std::runtime_error);
}

TEST_F(TlsTest, ClientRefusesAnUnknownSignerAndAnotherName) {
  EXPECT_THROW(client_trusting("").get("/healthz"), http::UntrustedServer);
  const std::string by_name = fmt::format("https://localhost:{}", port());
  EXPECT_THROW(http::Client::for_url(by_name, certificate_.file).get("/healthz"),
               http::UntrustedServer);
}

TEST_F(TlsTest, HangUpSignalLoadsANewCertificateAndKeepsTheOldOneIfThatFails) {
  http::Client old_client = client_trusting(certificate_.file);
  std::ofstream(certificate_.key_file) << "not a key";
  kill(server_->pid(), SIGHUP);
  ASSERT_TRUE(eventually([&] { return server_->output().find("keeping") != std::string::npos; }));
  EXPECT_EQ(old_client.get("/healthz").status, 200);

  const Certificate renewed(folder_.path());
  EXPECT_THROW(client_trusting(renewed.file).get("/healthz"), http::UntrustedServer);
  kill(server_->pid(), SIGHUP);
  ASSERT_TRUE(eventually([&] { return server_->output().find("reloaded") != std::string::npos; }));
  EXPECT_EQ(client_trusting(renewed.file).get("/healthz").status, 200);
  EXPECT_EQ(old_client.get("/healthz").status, 200);
}

}  // namespace
}  // namespace tablesalt::testing
