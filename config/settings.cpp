#include "config/settings.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fcntl.h>
#include <fmt/format.h>

#include <array>

#include "base/text.h"
#include "config/cluster_settings.h"
#include "config/quantities.h"

namespace tablesalt {
namespace {

using Text = std::string_view;

void set_data(Config& config, Text text) {
  if (text.empty()) {
    throw Error(Code::bad_config, "it is empty; name a folder");
  }
  config.service.store.folder = text;
}

void set_listen(Config& config, Text text) {
  const size_t colon = text.rfind(':');
  if (colon == Text::npos) {
    throw Error(Code::bad_config, "{} is not HOST:PORT", excerpt(text));
  }
  Text host = text.substr(0, colon);
  host = host.starts_with('[') ? host.substr(1, host.size() - 2) : host;
  config.service.http.host = boost::iequals(host, "localhost") ? "127.0.0.1"
                             : host.empty()                    ? "0.0.0.0"
                                                               : host;
  config.service.http.port = static_cast<uint16_t>(parse_count(text.substr(colon + 1), 0, 65535));
}

void read_admin_token(Config& config, Text file) {
  const std::string text = File(file, O_RDONLY).read(0, kMaxHeaderBytes);
  set_admin_token(config, text.substr(mark_bytes(text)));
}

void set_log_level(Config& config, Text text) {
  constexpr std::array<Text, 4> kLevels = {"debug", "info", "warn", "error"};
  config.log_level = boost::to_lower_copy(std::string(text));
  if (std::ranges::find(kLevels, config.log_level) == kLevels.end()) {
    throw Error(Code::bad_config, "{} is not one of {}", excerpt(text), fmt::join(kLevels, ", "));
  }
}

constexpr auto kSettings = std::to_array<Setting>({
    {"data", "DIR", "The data folder (./data)", set_data},
    {"listen", "HOST:PORT",
     "Where to serve; beyond loopback it needs an admin token (127.0.0.1:7258)", set_listen},
    {"admin_token_file", "FILE", "A file with the admin token, which turns tokens on",
     read_admin_token},
    {"tls_cert", "FILE", "A PEM certificate with its chain, which turns TLS on",
     [](Config& config, Text text) { config.service.http.tls_certificate = text; }},
    {"tls_key", "FILE", "The certificate's PEM key",
     [](Config& config, Text text) { config.service.http.tls_key = text; }},
    {"tablets", "N", "Tablets of a new data folder (8)",
     [](Config& config, Text text) {
       config.service.store.tablets = parse_count(text, 1, kMaxTablets);
     }},
    {"memory", "SIZE", "The memory budget (512MiB)",
     [](Config& config, Text text) {
       config.service.memory_bytes = parse_size(text, 16 * MiB, 16 * KiB * MiB);
     }},
    {"max_body", "SIZE", "The largest body, before and after gunzip (32MiB)",
     [](Config& config, Text text) {
       config.service.http.max_body = parse_size(text, 1, KiB * MiB);
     }},
    {"max_future", "TIME", "How far ahead an event's time may be (24h)",
     [](Config& config, Text text) {
       config.service.ingest.max_future = parse_duration(text).or_throw();
     }},
    {"change_retention", "TIME", "How long the change feed keeps history (only what the log holds)",
     [](Config& config, Text text) {
       config.service.store.change_retention = parse_duration(text).or_throw();
     }},
    {"retention", "TIME", "How long to keep readings whose family sets no max_age (for ever)",
     [](Config& config, Text text) { config.service.store.retention.max_age = parse_age(text); }},
    {"default_tz", "ZONE", "The zone of times with no offset, and of replies",
     [](Config& config, Text text) {
       config.service.ingest.default_zone = config.service.query.default_zone =
           load_zone(text).or_throw();
     }},
    {"query_timeout", "TIME", "The longest a query may work without output (30s)",
     [](Config& config, Text text) { config.service.query.timeout = parse_timeout(text); }},
    {"request_timeout", "TIME", "The longest a client may stall within a request (30s)",
     [](Config& config, Text text) { config.service.http.request_timeout = parse_timeout(text); }},
    {"idle_timeout", "TIME", "How long an unused connection stays open (5m)",
     [](Config& config, Text text) { config.service.http.idle_timeout = parse_timeout(text); }},
    {"nats", "URL,…", "The NATS servers of a cluster to join",
     [](Config& config, Text text) { config.service.cluster.nats = parse_nats_urls(text); }},
    {"node", "NAME", "This node's name in the cluster",
     [](Config& config, Text text) { config.service.cluster.node = parse_cluster_word(text); }},
    {"shard", "I/N", "The shard that this node is a replica of (0/1)",
     [](Config& config, Text text) {
       config.service.cluster.shard = parse_shard(text).or_throw();
     }},
    {"advertise", "URL", "Where other nodes reach this one (where it listens)",
     [](Config& config, Text text) {
       config.service.cluster.advertise = parse_advertised_url(text);
     }},
    {"cluster_name", "NAME", "Names the cluster's streams in NATS (tablesalt)",
     [](Config& config, Text text) { config.service.cluster.name = parse_cluster_word(text); }},
    {"cluster_ca_file", "FILE", "Certificates to trust for NATS and other nodes (the system's)",
     [](Config& config, Text text) { config.service.cluster.ca_file = text; }},
    {"stream_copies", "N", "NATS servers that keep each new stream (3)",
     [](Config& config, Text text) {
       config.service.cluster.stream_copies = parse_count(text, 1, 5);
     }},
    {"stream_size", "SIZE", "The size at which a new stream refuses writes (4GiB)",
     [](Config& config, Text text) {
       config.service.cluster.stream_bytes = parse_size(text, MiB, 16 * MiB * MiB);
     }},
    {"replica_timeout", "TIME", "How long the stream is kept for a silent replica (10m)",
     [](Config& config, Text text) {
       config.service.cluster.replica_timeout = parse_timeout(text);
     }},
    {"log_level", "LEVEL", "debug, info, warn or error (info)", set_log_level},
});

}  // namespace

void set_admin_token(Config& config, std::string_view text) {
  std::string& token = config.service.admin_token = boost::trim_copy(std::string(text));
  if (token.empty() || !std::ranges::all_of(token, [](char c) { return c > ' ' && c < 0x7f; })) {
    throw Error(Code::bad_config,
                "the admin token must be one word of ASCII; make one with: openssl rand -hex 32");
  }
}

std::string Setting::flag() const {
  return "--" + boost::replace_all_copy(std::string(name), "_", "-");
}

std::string Setting::variable() const {
  return "TABLESALT_" + boost::to_upper_copy(std::string(name));
}

std::span<const Setting> settings() { return kSettings; }

}  // namespace tablesalt
