#include <fstream>

#include "server/routes.h"
#include "tests/support/remote_read.h"
#include "tests/support/test_server.h"

namespace tablesalt::testing {
namespace {

std::string member(const http::Reply& reply, const std::string& name) {
  const size_t start = reply.body.find('"' + name + "\":\"");
  EXPECT_NE(start, std::string::npos) << reply.body;
  const size_t value = start + name.size() + 4;
  return reply.body.substr(value, reply.body.find('"', value) - value);
}

class AccessTest : public ServerTest {
 protected:
  void SetUp() override { start_with_tokens(); }

  http::Reply ask(std::string_view token, std::string_view method, std::string_view target,
                  std::string_view body = {}) const {
    http::Client client = server_->client();
    client.set_token(token);
    if (target.starts_with("/api/v1/read")) {
      return post_remote_request(client, remote_request({{}}, RemoteFormat::chunks));
    }
    return client.request(method, target, body);
  }

  http::Reply mint(std::string_view description) const {
    return ask(kAdmin, "POST", "/v1/tokens", description);
  }
  std::string token(std::string_view description) const {
    return member(mint(description), "token");
  }
};

std::string target_of(const Route& route) {
  std::string target(route.path);
  target += target == "/v1/changes" ? "?cursor=oldest" : "";
  const char* const rest = target == "/console/*" ? "dygraph.min.js" : "ttn";
  return target.ends_with('*') ? target.replace(target.size() - 1, 1, rest) : target;
}

TEST_F(AccessTest, EveryRouteWantsATokenAndShowsNoOtherTenant) {
  const std::string theirs = R"({"device":"secret-tenant/1","secret_field":4242})";
  ASSERT_EQ(ask(kAdmin, "POST", "/v1/events", theirs).status, 200);
  ASSERT_EQ(ask(kAdmin, "POST", "/v1/events", R"({"device":"secret-tenant/2","ts":"x"})").status,
            400);
  ASSERT_EQ(ask(kAdmin, "POST", "/v1/events", R"({"device":"ours/1","our_field":1})").status, 200);
  mint(R"({"scope":"read","prefix":"secret-tenant/"})");
  const std::string reader = token(R"({"scope":"read","prefix":"ours/"})");
  const std::vector<std::string> held = {reader, token(R"({"scope":"read","device":"ours/1"})"),
                                         token(R"({"scope":"write","prefix":"ours/"})")};
  for (const Route& route : routes()) {
    const std::string target = target_of(route);
    SCOPED_TRACE(fmt::format("{} {}", route.method, target));
    const char* const body = target == "/v1/sql" ? "SELECT * FROM readings" : "";
    const bool open = target == "/healthz" || target == "/readyz" || target == "/" ||
                      target == "/openapi.json" || target.starts_with("/console/");
    EXPECT_EQ(ask("", route.method, target).status, open ? 200 : 401);
    EXPECT_EQ(ask("wrong", route.method, target).status, open ? 200 : 401);
    for (const std::string& key : held) {
      for (const char* query : {"", "format=csv", "device=secret-tenant/1", "prefix=s",
                                "start_device=a&end_device=z", "group=all&fn=max"}) {
        const char joint = target.find('?') == std::string::npos ? '?' : '&';
        EXPECT_THAT(ask(key, route.method, target + joint + query, body).body,
                    AllOf(Not(HasSubstr("secret")), Not(HasSubstr(":4242"))));
      }
    }
    if (route.need == Need::read && target == "/v1/labels") {
      continue;  // it needs a device, and has a test of its own
    }
    if (route.need == Need::read) {
      const http::Reply own = ask(reader, route.method, target, body);
      EXPECT_EQ(own.status, 200);
      EXPECT_THAT(own.body, HasSubstr("our"));
      EXPECT_THAT(ask(kAdmin, route.method, target, body).body, HasSubstr("secret"));
    } else if (!open) {
      EXPECT_EQ(ask(reader, route.method, target).status, 403);
    }
  }
}

TEST_F(AccessTest, SqlSeesOnlyWhatItsTokenCoversInEveryTable) {
  for (const char* device : {"OURS/1", "ours/1", "ours0", "other/1"}) {
    const std::string query = fmt::format("?device={}", device);
    ASSERT_EQ(ask(kAdmin, "POST", "/v1/events" + query, R"({"n":1})").status, 200);
    ASSERT_EQ(ask(kAdmin, "PUT", "/v1/labels" + query, R"({"site":"lyon"})").status, 200);
  }
  for (const char* held : {R"("prefix":"ours/")", R"("device":"ours/1")"}) {
    const std::string reader = token(fmt::format(R"({{"scope":"read",{}}})", held));
    for (const char* table : {"readings", "devices", "labels",
                              "(SELECT * FROM labels WHERE name = 'site' AND value = 'lyon')"}) {
      for (const char* condition :
           {"1", "device LIKE 'o%'", "device >= ''", "device GLOB '*'",
            "device IN ('other/1', 'ours/1', 'ours0')",
            "device = 'other/1' OR device = 'ours/1' OR device > 'ours0'"}) {
        const auto statement = fmt::format("SELECT device FROM {} WHERE {}", table, condition);
        EXPECT_EQ(ask(reader, "POST", "/v1/sql?format=csv", statement).body, "device\nours/1\n")
            << statement;
      }
      const auto other = fmt::format("SELECT device FROM {} WHERE device = 'other/1'", table);
      EXPECT_EQ(ask(reader, "POST", "/v1/sql?format=csv", other).body, "device\n") << other;
    }
  }
}

TEST_F(AccessTest, FeedNarrowsADeleteToTheTokenAndEndsAWaitWhenItIsRevoked) {
  const http::Reply made = mint(R"({"scope":"read","prefix":"ours/"})");
  const std::string reader = member(made, "token");
  for (const char* query : {"all=true", "prefix=theirs/", "device=theirs/1&device=ours/1"}) {
    ASSERT_EQ(ask(kAdmin, "DELETE", fmt::format("/v1/events?{}", query)).status, 200);
  }
  EXPECT_THAT(ask(reader, "GET", "/v1/changes?cursor=oldest").body,
              StartsWith(R"({"changes":[{"op":"delete","parameters":{"prefix":"ours/"}},)"
                         R"({"op":"delete","parameters":{"device":["ours/1"]}}],)"));
  RawConnection waiting(port());
  waiting.send(
      fmt::format("GET /v1/changes?wait=5m HTTP/1.0\r\nAuthorization: Bearer {}\r\n\r\n", reader));
  ASSERT_EQ(ask(kAdmin, "DELETE", "/v1/tokens/" + member(made, "id")).status, 200);
  EXPECT_THAT(waiting.read_to_end(), HasSubstr(" 401 "));
}

TEST_F(AccessTest, EachScopeAllowsOnlyItsOwnRoutes) {
  const std::string writer = token(R"({"scope":"write"})");
  const std::string reader = token(R"({"scope":"read"})");
  const std::string admin = token(R"({"scope":"admin"})");
  const auto statuses = [&](std::string_view method, std::string_view target,
                            std::string_view body) {
    return std::vector{ask(writer, method, target, body).status,
                       ask(reader, method, target, body).status,
                       ask(admin, method, target, body).status};
  };
  EXPECT_EQ(statuses("POST", "/v1/events", R"({"device":"d"})"), (std::vector{200, 403, 200}));
  EXPECT_EQ(statuses("GET", "/v1/events", ""), (std::vector{403, 200, 200}));
  EXPECT_EQ(statuses("GET", "/metrics", ""), (std::vector{403, 200, 200}));
  EXPECT_EQ(statuses("GET", "/v1/admin/backup", ""), (std::vector{403, 403, 200}));
  EXPECT_EQ(statuses("POST", "/v1/tokens", R"({"scope":"read"})"), (std::vector{403, 403, 200}));
}

TEST_F(AccessTest, OnlyAdminsChangeLabelsAndAHeldTokenSeesItsOwn) {
  const std::string merge = R"({"device":"ours/1","labels":{"site":"lyon"}}
                               {"device":"secret/1","labels":{"site":"lyon","secret":"1"}})";
  const std::string reader = token(R"({"scope":"read","prefix":"ours/"})");
  for (const std::string& key : {reader, token(R"({"scope":"write"})")}) {
    EXPECT_EQ(ask(key, "POST", "/v1/labels", merge).status, 403);
    EXPECT_EQ(ask(key, "PUT", "/v1/labels?device=ours/1", "{}").status, 403);
  }
  ASSERT_EQ(ask(kAdmin, "POST", "/v1/labels", merge).status, 200);
  EXPECT_EQ(ask(reader, "GET", "/v1/labels?device=ours/1").body, "{\"site\":\"lyon\"}\n");
  EXPECT_EQ(ask(reader, "GET", "/v1/labels?device=secret/1").body, "{}\n");
  for (const std::string query : {"", "&label=site:lyon"}) {
    EXPECT_EQ(ask(reader, "GET", "/v1/devices?format=csv" + query).body,
              "device,last_ts,labels.site\nours/1,,lyon\n");
  }
}

TEST_F(AccessTest, WriteWithOneForeignEventStoresNothing) {
  const std::string body = numbered_events("plant1/a", 3) + numbered_events("plant10/a", 1);
  for (const char* hold : {R"("prefix":"plant1/")", R"("device":"plant1/a")"}) {
    const std::string key = token(fmt::format(R"({{"scope":"write",{}}})", hold));
    const http::Reply reply = ask(key, "POST", "/v1/events", body);
    EXPECT_EQ(reply.status, 403);
    EXPECT_THAT(reply.body, HasSubstr("plant10/a"));
    const std::string pack = R"([{"bn":"plant10/a","n":"temp","v":1}])";
    EXPECT_EQ(ask(key, "POST", "/v1/events/senml", pack).status, 403);
    EXPECT_EQ(ask(kAdmin, "GET", "/v1/events?format=ndjson").body, "");
  }
}

TEST_F(AccessTest, DescriptionThatCouldWidenATokenIsRefused) {
  for (const char* description :
       {R"({})", R"({"scope":"root"})", R"({"scope":"read","prefix":"plant1"})",
        R"({"scope":"read","prefix":""})", R"({"scope":"read","prefix":null})",
        R"({"scope":"read","prefx":"a/"})", R"({"scope":"admin","prefix":"a/"})",
        R"({"scope":"read","prefix":"a/","device":"b"})", "scope=read"}) {
    EXPECT_EQ(mint(description).status, 400) << description;
  }
  EXPECT_EQ(ask(kAdmin, "GET", "/v1/tokens").body, "{\"tokens\":[]}\n");
}

TEST_F(AccessTest, TokensAndRevocationsSurviveKillsAndFlushesWithoutTheirSecrets) {
  const std::string kept = token(R"({"name":"line\nbreak","scope":"read","prefix":"a/"})");
  std::vector<std::string> revoked;
  for (const bool cleanly : {false, true, false, true}) {
    const http::Reply doomed = mint(R"({"name":"forged\ninfo line","scope":"read"})");
    revoked.push_back(member(doomed, "token"));
    EXPECT_EQ(ask(revoked.back(), "GET", "/v1/events").status, 200);
    if (revoked.size() > 2) {
      EXPECT_EQ(ask(kAdmin, "POST", "/v1/admin/compact").status, 200);
    }
    EXPECT_EQ(ask(kAdmin, "DELETE", "/v1/tokens/" + member(doomed, "id")).status, 200);
    EXPECT_EQ(ask(revoked.back(), "GET", "/v1/events").status, 401);
    std::string written = server_->output();
    EXPECT_THAT(written, Not(HasSubstr("\ninfo line")));
    for (const auto& file : std::filesystem::recursive_directory_iterator(data())) {
      if (file.is_regular_file()) {
        std::ifstream in(file.path());  // a compaction may have removed it
        written.append(std::istreambuf_iterator<char>(in), {});
      }
    }
    for (const std::string& secret : {std::string(kAdmin), kept, revoked.back()}) {
      EXPECT_EQ(written.find(secret.substr(secret.size() - 16)), std::string::npos);
    }
    if (cleanly) {
      stop();
    } else {
      server_->kill();
    }
    start_with_tokens();
    EXPECT_EQ(ask(kept, "GET", "/v1/events").body, "{\"events\":[],\"next\":null}\n");
    EXPECT_EQ(ask(kept, "GET", "/metrics").status, 403);
    for (const std::string& secret : revoked) {
      EXPECT_EQ(ask(secret, "GET", "/v1/events").status, 401);
    }
  }
  const http::Reply list = ask(kAdmin, "GET", "/v1/tokens");
  EXPECT_THAT(list.body, AllOf(HasSubstr(R"("name":"line\nbreak")"), Not(HasSubstr("forged")),
                               Not(HasSubstr(kept))));
  EXPECT_EQ(ask(kAdmin, "GET", "/v1/devices").body, "{\"devices\":[],\"next\":null}\n");
}

TEST_F(AccessTest, DeviceNamedLikeATokenChangesNoToken) {
  const http::Reply minted = mint(R"({"scope":"write"})");
  const std::string event = fmt::format(R"({{"device":"token/{}","ts":"{}","scope":"admin"}})",
                                        member(minted, "id"), member(minted, "created"));
  EXPECT_EQ(ask(member(minted, "token"), "POST", "/v1/events", event).status, 200);
  stop();
  start_with_tokens();
  EXPECT_EQ(ask(member(minted, "token"), "GET", "/v1/tokens").status, 403);
  EXPECT_EQ(ask(kAdmin, "GET", "/v1/events?format=ndjson").body, event + "\n");
}

TEST_F(AccessTest, RevocationStopsAWriteThatIsStillArriving) {
  const http::Reply minted = mint(R"({"scope":"write"})");
  RawConnection slow(port());
  slow.send(
      fmt::format("POST /v1/events HTTP/1.1\r\nAuthorization: Bearer {}\r\n"
                  "Expect: 100-continue\r\nConnection: close\r\nContent-Length: 14\r\n\r\n",
                  member(minted, "token")));
  EXPECT_THAT(slow.read_through("\r\n\r\n"), StartsWith("HTTP/1.1 100"));
  EXPECT_EQ(ask(kAdmin, "DELETE", "/v1/tokens/" + member(minted, "id")).status, 200);
  slow.send(R"({"device":"d"})");
  EXPECT_THAT(slow.read_to_end(), StartsWith("HTTP/1.1 401"));
}

TEST_F(AccessTest, WritesThatAreTurnedAwayUnreadShowAmongTheRejectsWithoutTheirTokens) {
  EXPECT_EQ(ask("outdated-token", "POST", "/v1/events?key=in-the-url", "{}").status, 401);
  EXPECT_THAT(reply_to("POST /v1/events HTTP/1.0\r\nContent-Length: 99999999\r\n\r\n"),
              StartsWith("HTTP/1.1 413"));
  EXPECT_THAT(ask(kAdmin, "GET", "/v1/rejects").body,
              AllOf(HasSubstr("unauthorized"), HasSubstr("too_large"), Not(HasSubstr("outdated")),
                    Not(HasSubstr("in-the-url"))));
}

TEST_F(AccessTest, BasicPasswordIsATokenAndAnyHostMayAsk) {
  const auto status_with = [&](const std::string& authorization) {
    return server_->client()
        .request("GET", "/v1/events", {},
                 {{"Authorization", authorization}, {"Host", "example.org"}})
        .status;
  };
  EXPECT_EQ(status_with("Basic YW55OnRoZS1hZG1pbi10b2tlbi1vZi10aGlzLXRlc3Q="), 200);  // any:…
  EXPECT_EQ(status_with("bearer " + std::string(kAdmin)), 200);
  for (const char* wrong : {"Basic YW55Og==", "Basic !!!", "Basic", "Bearer", "Bearer tsalt_"}) {
    EXPECT_EQ(status_with(wrong), 401) << wrong;
  }
}

TEST_F(AccessTest, WithTokensOffNoneCanBeMade) {
  stop();
  start();
  EXPECT_EQ(post("/v1/tokens", R"({"scope":"admin"})").status, 403);
}

TEST_F(AccessTest, AdminTokenFileMayEndInALineBreakButNotBeEmpty) {
  stop();
  const std::string file = folder_.path() / "token";
  std::ofstream(file) << "\n";
  EXPECT_THROW(start({"--admin-token-file", file}), std::runtime_error);
  std::ofstream(file) << kAdmin << "\r\n";
  start({"--admin-token-file", file});
  EXPECT_EQ(get("/v1/events").status, 401);
  EXPECT_EQ(ask(kAdmin, "GET", "/v1/events").status, 200);
}

}  // namespace
}  // namespace tablesalt::testing
