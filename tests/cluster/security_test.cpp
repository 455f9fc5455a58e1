#include <csignal>

#include "tests/cluster/cluster_test.h"
#include "tests/support/certificate.h"

namespace tablesalt::testing {
namespace {

class Security : public ClusterTest {
 protected:
  void start_secure(size_t nodes) {
    std::vector<std::string> flags = certificate_.serve_flags();
    flags.push_back("--cluster-ca-file=" + certificate_.file);
    start(0, {.shards = 2,
              .nats_settings = fmt::format("tls {{ cert_file: \"{}\", key_file: \"{}\" }}\n"
                                           "authorization {{ user: salt, password: sesame }}",
                                           certificate_.file, certificate_.key_file),
              .flags = flags,
              .admin_token = std::string(kAdminToken),
              .ca_file = certificate_.file});
    for (size_t node = 0; node < nodes; ++node) {
      cluster_->start(node, {nats_flag("sesame")});
    }
  }

  std::string nats_flag(std::string_view password, std::string_view host = "localhost") {
    return fmt::format("--nats=tls://salt:{}@{}:{}", password, host, cluster_->nats().port(0));
  }

  TempDir folder_;
  Certificate certificate_{folder_.path(), "localhost"};
};

TEST_F(Security, NodesUseTlsAndSecretsWithNatsAndEachOther) {
  start_secure(2);
  write(0, fleet_events(10, 2));
  EXPECT_EQ(stored_events(1), 20);
  EXPECT_THAT(cluster_->logs(), AllOf(Not(HasSubstr("sesame")), Not(HasSubstr(kAdminToken))));

  http::Client reader = on(0);
  reader.set_token(member(ask(0, "POST", "/v1/tokens", R"({"scope":"read"})"), "token"));
  EXPECT_EQ(reader.post("/v1/cluster/call?to=tablesalt.0.1", std::string("\1\0", 2)).status, 403);
  EXPECT_EQ(reader.get("/v1/cluster/backup?to=tablesalt.0.1").status, 403);
  EXPECT_EQ(on(0).get("/v1/cluster/backup?to=tablesalt.0.1").status, 200);
  EXPECT_EQ(on(0).get("/v1/cluster/backup?to=tablesalt.1.1").status, 404);
}

TEST_F(Security, WrongPasswordOrCertificateStopsTheStart) {
  start_secure(0);
  EXPECT_THAT(refusal_of(0, {nats_flag("guessed")}),
              AllOf(HasSubstr("Authorization"), Not(HasSubstr("guessed"))));
  const TempDir folder;
  const Certificate stranger(folder.path());
  EXPECT_THAT(refusal_of(0, {nats_flag("sesame"), "--cluster-ca-file=" + stranger.file}),
              HasSubstr("SSL"));
}

TEST_F(Security, HangUpSignalLoadsANewCertificateBeforeANodeHasJoined) {
  start_secure(0);
  cluster_->nats().kill(0);
  ServerProcess& node = cluster_->launch(0, {nats_flag("sesame")});
  const Certificate renewed(folder_.path());
  node.process().signal(SIGHUP);
  ASSERT_TRUE(eventually([&] { return node.output().find("reloaded") != std::string::npos; }));
  const std::string url = fmt::format("https://127.0.0.1:{}", node.port());
  EXPECT_EQ(http::Client::for_url(url, renewed.file).get("/healthz").status, 200);
}

TEST_F(Security, TlsUrlRefusesAServerWithoutTls) {
  start(0);
  EXPECT_THAT(refusal_of(0, {nats_flag("sesame"), "--cluster-ca-file=" + certificate_.file}),
              HasSubstr("Secure Connection not available"));
}

}  // namespace
}  // namespace tablesalt::testing
