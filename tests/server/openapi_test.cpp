#include <boost/algorithm/string/case_conv.hpp>
#include <nlohmann/json.hpp>

#include <fstream>
#include <set>

#include "base/text.h"
#include "server/routes.h"
#include "tests/support/remote_read.h"
#include "tests/support/test_server.h"

namespace tablesalt::testing {
namespace {

using Json = nlohmann::json;
using Names = std::set<std::string>;

// A path of the document, as the route table spells it.
std::string route_path(const std::string& path) {
  const size_t variable = path.find('{');
  return variable == std::string::npos ? path : path.substr(0, variable) + '*';
}

std::string route_name(const Route& route) {
  return fmt::format("{} {}", route.method, route.path);
}

// A server on its own answers these with 404.
bool is_between_nodes(const Route& route) { return route.path.starts_with("/v1/cluster/"); }

Json security_for(Need need) {
  if (need == Need::nothing) {
    return Json::array();
  }
  const bool reads = need == Need::read || need == Need::read_all;
  const Json scopes = {need == Need::write ? "write" : reads ? "read" : "admin"};
  return {Json{{"bearer", scopes}}, Json{{"basic", scopes}}};
}

class OpenApi : public ServerTest {
 protected:
  void SetUp() override {
    start_with_tokens();
    document_ = Json::parse(get("/openapi.json").body);
    for (const auto& [path, methods] : document_.at("paths").items()) {
      for (const auto& [method, operation] : methods.items()) {
        operations_[boost::to_upper_copy(method) + ' ' + route_path(path)] = operation;
      }
    }
  }

  const Json& resolved(const Json& part) const {
    return part.contains("$ref")
               ? document_.at(Json::json_pointer(part["$ref"].get<std::string>().substr(1)))
               : part;
  }

  // By name.
  std::map<std::string, Json> query_parameters(const std::string& route) const {
    std::map<std::string, Json> found;
    for (const Json& entry : operations_.at(route).value("parameters", Json::array())) {
      if (const Json& parameter = resolved(entry); parameter.at("in") == "query") {
        found[parameter.at("name")] = parameter;
      }
    }
    return found;
  }

  // Throws unless the document has the reply's status and type. Keeps JSON for validation.
  http::Reply ask(std::string_view method, std::string_view target, std::string_view body = {},
                  int status = 200, const http::Headers& headers = {}) {
    http::Client client = server_->client();
    client.set_token(status == 401 ? "" : kAdmin);
    http::Reply reply = client.request(method, target, body, headers);
    if (reply.status != status) {
      ADD_FAILURE() << method << ' ' << target << " gave " << reply.status << ": " << reply.body;
      return reply;
    }
    const std::string route = route_name(*std::ranges::find_if(routes(), [&](const Route& known) {
      return known.method == method && known.has_path(target.substr(0, target.find('?')));
    }));
    const Json& responses = operations_.at(route).at("responses");
    const Json response =
        resolved(responses.value(std::to_string(status), responses.at("default")));
    const std::string type(reply.header("Content-Type"));
    const Json& content = response.at("content").at(type.substr(0, type.find(';')));
    if (type == "application/json") {
      schemas_.push_back(content.at("schema"));
      replies_.push_back(Json::parse(reply.body));
    }
    if (status == 200) {
      answered_.insert(route);
    }
    return reply;
  }

  // What the validator says of the replies so far.
  std::string faults() const {
    const auto schema = folder_.path() / "schema.json";
    const auto replies = folder_.path() / "replies.json";
    std::ofstream(schema) << Json{{"$schema", "https://json-schema.org/draft/2020-12/schema"},
                                  {"components", document_.at("components")},
                                  {"prefixItems", schemas_}};
    std::ofstream(replies) << replies_;
    Process validator({"jsonschema", "--instance", replies, schema});
    return validator.wait() == 0 ? "" : "jsonschema failed: " + validator.output();
  }

  void write_in_every_way();
  void change_labels();
  void read_in_every_way();
  void operate();

  Json document_;
  std::map<std::string, Json> operations_;  // by route_name
  Json schemas_ = Json::array();
  Json replies_ = Json::array();
  Names answered_;
};

void OpenApi::write_in_every_way() {
  ask("POST", "/v1/events", R"({"device":"a/1","ts":1700000000,"seq":1,"n":1.5,"on":true,"s":"x"}
                               {"device":"a/1","ts":1700007200,"n":2} {"device":"b"})");
  ask("POST", "/v1/events", R"([{"device":"c","n":1},{"n":1}])", 400);
  ask("POST", "/v1/events", "[\n{", 400);
  ask("POST", "/v1/events", "{}", 401);
  ask("POST", "/v1/events/senml", R"([{"bn":"d"},{"n":"n","v":1}])");
  ask("POST", "/v1/events/senml", R"([{"bn":"d"},{"v":"text"}])", 207);
  ask("GET", "/v1/rejects");
  ask("DELETE", "/v1/events?device=c&field=n&from=2020-01-01");
  ask("DELETE", "/v1/events", "", 400);
}

void OpenApi::change_labels() {
  ask("PUT", "/v1/labels?device=a/1", R"({"site":"lyon"})");
  ask("PUT", "/v1/labels?device=a/1", "{}", 412, {{"If-Match", R"("stale")"}});
  ask("POST", "/v1/labels", R"({"device":"silent","labels":{"site":"oslo","old":null}})");
  ask("POST", "/v1/labels", "nonsense", 400);
  ask("GET", "/v1/labels?device=a/1");
}

void OpenApi::read_in_every_way() {
  for (const std::string route : {"events", "latest", "devices", "fields", "aggregate"}) {
    for (const char* query : {"", "?time_format=ms", "?format=csv", "?format=ndjson"}) {
      ask("GET", "/v1/" + route + query);
    }
    ask("GET", "/v1/" + route + "?from=never", "", 400);
  }
  ask("GET", "/v1/events?limit=1");
  ask("GET", "/v1/aggregate?device=a/1&every=1h&fill=null&fn=count,last,stddev,p50");
  ask("GET", "/v1/aggregate?group=label:site");
  ask("POST", "/v1/sql", "SELECT * FROM readings");
  ask("POST", "/v1/sql", "SELECT nothing", 400);
  EXPECT_THAT(ask("GET", "/v1/changes?cursor=oldest").body,
              AllOf(HasSubstr(R"("write")"), HasSubstr(R"("delete")"), HasSubstr(R"("labels")")));
  for (const RemoteFormat format : {RemoteFormat::samples, RemoteFormat::chunks}) {
    ask("POST", "/api/v1/read", remote_request({{{{"device", "=", "a/1"}}}}, format));
  }
}

void OpenApi::operate() {
  const Json token =
      Json::parse(ask("POST", "/v1/tokens", R"({"name":"n","scope":"read","prefix":"a/"})").body);
  for (const char* target :
       {"/v1/tokens", "/v1/tablets", "/v1/admin/backup", "/metrics", "/metrics/devices", "/healthz",
        "/readyz", "/", "/console/dygraph.min.js", "/openapi.json"}) {
    ask("GET", target);
  }
  ask("DELETE", "/v1/tokens/" + token.at("id").get<std::string>());
  ask("DELETE", "/v1/tokens/none", "", 404);
  ask("POST", "/v1/admin/compact");
}

TEST_F(OpenApi, HasTheRoutesOfTheTableAndTheirScopes) {
  for (const Route& route : routes()) {
    ASSERT_TRUE(operations_.contains(route_name(route))) << route_name(route);
    EXPECT_EQ(operations_[route_name(route)].at("security"), security_for(route.need))
        << route_name(route);
  }
  EXPECT_EQ(operations_.size(), routes().size());
}

TEST_F(OpenApi, HasTheProgramsVersion) {
  EXPECT_EQ(run_program({built_binary(), "--version"}),
            "tablesalt " + document_["info"].value("version", "") + "\n");
}

// A route that refuses an unknown parameter lists those that it knows.
TEST_F(OpenApi, HasTheParametersThatEachRouteTakes) {
  constexpr std::string_view kLead = "this route takes ";
  const Names lenient = {"GET /", "POST /v1/events/*"};
  for (const Route& route : routes()) {
    SCOPED_TRACE(route_name(route));
    if (lenient.contains(route_name(route)) || is_between_nodes(route)) {
      continue;
    }
    const std::string refusal =
        Json::parse(ask(route.method, std::string(route.path) + "?unknown=1", "", 400).body)
            .at("error");
    ASSERT_THAT(refusal, HasSubstr(std::string(kLead)));
    const auto listed =
        split_list(std::string_view(refusal).substr(refusal.find(kLead) + kLead.size()));
    Names taken(listed.begin(), listed.end());
    taken.erase("none");
    if (route.path == "/v1/sql") {
      taken.erase("tz");  // only to say why it has no use there
    }
    Names described;
    for (const auto& [name, parameter] : query_parameters(route_name(route))) {
      described.insert(name);
    }
    EXPECT_EQ(described, taken);
  }
}

TEST_F(OpenApi, HasOnlyChoicesAndPresetsThatTheServerKnows) {
  for (const auto& [method, path] : {std::pair("GET", "/v1/events"), {"POST", "/v1/events"}}) {
    for (const auto& [name, parameter] : query_parameters(fmt::format("{} {}", method, path))) {
      for (const std::string choice : parameter.at("schema").value("enum", Json::array())) {
        ask(method, fmt::format("{}?{}={}", path, name, choice));
      }
    }
  }
  for (const std::string preset :
       operations_["POST /v1/events/*"].at("parameters").at(0).at("schema").at("enum")) {
    ask("POST", "/v1/events/" + preset);
  }
  EXPECT_EQ(answered_.size(), 3);
}

TEST_F(OpenApi, DescribesRealRepliesOfEveryRoute) {
  write_in_every_way();
  change_labels();
  read_in_every_way();
  operate();
  for (const Route& route : routes()) {
    if (is_between_nodes(route)) {
      ask(route.method, route.path, "", 404);
    } else {
      EXPECT_THAT(answered_, ::testing::Contains(route_name(route)));
    }
  }
  EXPECT_EQ(faults(), "");

  replies_.front()["undescribed"] = 1;
  EXPECT_THAT(faults(), HasSubstr("undescribed"));
}

}  // namespace
}  // namespace tablesalt::testing
