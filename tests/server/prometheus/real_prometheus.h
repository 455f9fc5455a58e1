#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "tests/support/process.h"
#include "tests/support/remote_read.h"

namespace tablesalt::testing {

inline const std::filesystem::path kDeploy = TABLESALT_SOURCE "/deploy";

std::string replaced(std::string text, const std::map<std::string, std::string>& replacements);

// What Prometheus's HTTP interface answers. A series' labels are sorted.
struct PromAnswer {
  RemoteResult series;
  std::string warnings;
};

// Prometheus on loopback, with the shipped config for a server on that port.
class RealPrometheus {
 public:
  // `history` is OpenMetrics text that it has scraped before.
  RealPrometheus(uint16_t server_port, const std::string& token, const std::string& history = "");

  http::Client client() const { return {"127.0.0.1", port_}; }

  // Posts a form to a route such as `query`. Throws unless it succeeds.
  PromAnswer ask(const std::string& route, const std::map<std::string, std::string>& form) const;

 private:
  std::vector<std::string> prepare(uint16_t server_port, const std::string& token,
                                   const std::string& history) const;

  TempDir folder_;
  Process process_;
  uint16_t port_ = 0;
};

}  // namespace tablesalt::testing
