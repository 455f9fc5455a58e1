#include "config/cluster_settings.h"

#include <boost/algorithm/string/predicate.hpp>
#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"
#include "http/client.h"

namespace tablesalt {

// A URL may hold a password, so no message repeats one.
std::vector<std::string> parse_nats_urls(std::string_view text) {
  std::vector<std::string> urls;
  for (const std::string_view url : split_list(text)) {
    if (!RE2::FullMatch(urls.emplace_back(url), R"((nats|tls)://\S+)") || url[0] != text[0]) {
      throw Error(Code::bad_config,
                  "it must be URLs between commas, either all like nats://HOST:4222 or all like "
                  "tls://USER:PASSWORD@HOST:4222");
    }
  }
  return urls;
}

std::string parse_cluster_word(std::string_view text) {
  std::string word(text);
  if (!RE2::FullMatch(word, "[A-Za-z0-9_-]{1,64}")) {
    throw Error(Code::bad_config, "{} is not 1 to 64 letters, digits, - and _", excerpt(text));
  }
  return word;
}

std::string parse_advertised_url(std::string_view text) {
  http::Client::for_url(text);
  return std::string(text);
}

void check_cluster(const ServiceOptions& service) {
  const ClusterOptions& cluster = service.cluster;
  if (!cluster.is_on()) {
    if (!cluster.node.empty() || cluster.shard.count > 1 || !cluster.advertise.empty()) {
      throw Error(Code::bad_config, "node, shard and advertise are for a cluster; set nats too");
    }
    return;
  }
  if (cluster.node.empty()) {
    throw Error(Code::bad_config, "nats needs node, a name that no other node of the cluster has");
  }
  if (!service.http.tls_certificate.empty() && boost::istarts_with(cluster.advertise, "http:")) {
    throw Error(Code::bad_config, "with tls_cert, advertise must start with https://");
  }
  if (cluster.advertise.empty() && (service.http.host == "0.0.0.0" || service.http.host == "::")) {
    throw Error(Code::bad_config,
                "a node that listens on every address needs advertise, the URL at which other "
                "nodes reach it");
  }
}

}  // namespace tablesalt
