#include "bench/server/server.h"

#include <cctype>

#include "bench/require.h"

namespace tablesalt::bench {

Server::Server(const std::filesystem::path& scratch, bool tls) : data_(scratch) {
  if (tls) {
    certificate_.emplace(certificate_folder_.path());
  }
}

http::Client Server::client() const {
  return certificate_ ? http::Client::for_url(url(), certificate_->file)
                      : http::Client("127.0.0.1", port());
}

std::string Server::url() const {
  return fmt::format("{}://127.0.0.1:{}", certificate_ ? "https" : "http", port());
}

std::string Server::get(std::string_view target) const {
  http::Reply reply = client().get(target);
  require_status(reply, 200, target);
  return std::move(reply.body);
}

double Server::metric(std::string_view metric_name) const {
  std::string page = get("/metrics");
  bool found = false;
  double sum = 0;
  for (std::string_view line : split_lines(page)) {
    if (line.substr(0, line.find_first_of("{ ")) == metric_name) {
      sum += std::stod(std::string(line.substr(line.rfind(' '))));
      found = true;
    }
  }
  require(found, "{} has no metric {}", name(), metric_name);
  return sum;
}

void Server::require_status(const http::Reply& reply, int status, std::string_view target) const {
  require(reply.status == status, "{} answered {} with {}: {:.500}", name(), target, reply.status,
          reply.body);
}

std::string escape(std::string_view value) {
  std::string escaped;
  for (unsigned char byte : value) {
    escaped += std::isalnum(byte) != 0 ? std::string(1, byte) : fmt::format("%{:02X}", byte);
  }
  return escaped;
}

void add_parameter(std::string& target, std::string_view name, std::string_view value) {
  if (!value.empty()) {
    char joint = target.find('?') == std::string::npos ? '?' : '&';
    target += fmt::format("{}{}={}", joint, name, escape(value));
  }
}

}  // namespace tablesalt::bench
