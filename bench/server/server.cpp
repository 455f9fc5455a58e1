#include "bench/server/server.h"

#include <sys/stat.h>

#include <cctype>

#include "bench/require.h"

namespace tablesalt::bench {
namespace {

size_t allocated_bytes(const std::filesystem::path& path) {
  struct stat status{};
  require(::lstat(path.c_str(), &status) == 0, "cannot stat {}", path.string());
  return status.st_blocks * S_BLKSIZE;
}

}  // namespace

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

size_t Server::disk_bytes() const {
  size_t bytes = allocated_bytes(data());
  for (const auto& entry : std::filesystem::recursive_directory_iterator(data())) {
    if (*entry.path().lexically_relative(data()).begin() != cache_folder()) {
      bytes += allocated_bytes(entry.path());
    }
  }
  return bytes;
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

}  // namespace tablesalt::bench
