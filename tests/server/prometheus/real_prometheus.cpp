#include "tests/server/prometheus/real_prometheus.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <simdjson.h>

#include <cmath>
#include <fstream>
#include <regex>

#include "tests/support/files.h"

namespace tablesalt::testing {
namespace {

using simdjson::dom::element;

void add_sample(RemoteSeries& series, element pair) {
  series.samples.emplace_back(std::llround(double(pair.at(0)) * 1000),
                              std::stod(std::string(pair.at(1))));
}

// An entry of a vector or a matrix, or the bare labels that /api/v1/series gives.
RemoteSeries series_of(element entry) {
  RemoteSeries series;
  const element labels = entry["metric"].is_object() ? entry["metric"].value() : entry;
  for (const auto [name, value] : labels.get_object()) {
    series.labels.emplace_back(name, std::string_view(value));
  }
  if (entry["value"].is_array()) {
    add_sample(series, entry["value"]);
  } else if (entry["values"].is_array()) {
    for (const element pair : simdjson::dom::array(entry["values"])) {
      add_sample(series, pair);
    }
  }
  return series;
}

}  // namespace

std::string replaced(std::string text, const std::map<std::string, std::string>& replacements) {
  for (const auto& [before, after] : replacements) {
    boost::replace_all(text, before, after);
  }
  return text;
}

RealPrometheus::RealPrometheus(uint16_t server_port, const std::string& token,
                               const std::string& history)
    : process_(prepare(server_port, token, history)) {
  process_.wait_until([&] {
    const std::string log = process_.output();
    std::smatch found;
    if (log.find("Server is ready") == std::string::npos ||
        !std::regex_search(log, found, std::regex(R"(Listening on.*127\.0\.0\.1:(\d+)\s)"))) {
      return false;
    }
    port_ = std::stoi(found[1]);
    return true;
  });
}

// It also scrapes more often, and has the external label that most installations have.
std::vector<std::string> RealPrometheus::prepare(uint16_t server_port, const std::string& token,
                                                 const std::string& history) const {
  const std::string folder = folder_.path();
  std::ofstream(folder + "/token") << token << '\n';
  std::filesystem::copy(kDeploy / "prometheus/alerts.yml", folder);
  std::ofstream(folder + "/prometheus.yml")
      << replaced(read_file(kDeploy / "prometheus/prometheus.yml"),
                  {{"tablesalt:7258", fmt::format("127.0.0.1:{}", server_port)},
                   {"/run/secrets/tablesalt_token", folder + "/token"},
                   {"global:\n", "global:\n  external_labels: {region: west}\n"},
                   {"scrape_interval: 15s", "scrape_interval: 1s"},
                   {"scrape_interval: 1m", "scrape_interval: 1s"},
                   {"scrape_timeout: 50s", "scrape_timeout: 1s"}});
  if (!history.empty()) {
    std::ofstream(folder + "/history") << history << "# EOF\n";
    run_program({"promtool", "tsdb", "create-blocks-from", "openmetrics", folder + "/history",
                 folder + "/data"});
  }
  return {"prometheus", "--config.file=" + folder + "/prometheus.yml",
          "--storage.tsdb.path=" + folder + "/data", "--storage.tsdb.retention.time=100y",
          "--web.listen-address=127.0.0.1:0"};
}

PromAnswer RealPrometheus::ask(const std::string& route,
                               const std::map<std::string, std::string>& form) const {
  std::string body;
  for (const auto& [name, value] : form) {
    const std::vector<uint8_t> bytes(value.begin(), value.end());
    body += fmt::format("{}=%{:02x}&", name, fmt::join(bytes, "%"));
  }
  const http::Reply reply = client().post("/api/v1/" + route, body,
                                          {{"Content-Type", "application/x-www-form-urlencoded"}});
  if (reply.status != 200) {
    throw std::runtime_error("Prometheus refused: " + reply.body);
  }
  simdjson::dom::parser parser;
  const element root = parser.parse(reply.body);
  const element data = root["data"];
  PromAnswer answer;
  for (const element entry :
       simdjson::dom::array(data.is_array() ? data : data["result"].value())) {
    answer.series.push_back(series_of(entry));
  }
  if (root["warnings"].is_array()) {
    answer.warnings = simdjson::minify(root["warnings"].value());
  }
  return answer;
}

}  // namespace tablesalt::testing
