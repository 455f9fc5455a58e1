#include "cluster/nats/connection.h"

#include <algorithm>

#include "cluster/nats/library.h"

namespace tablesalt::nats {
namespace {

constexpr int64_t kCallMs = 1000;

// By default the library would take minutes to leave a silent server, give up after 60 tries, and
// send what it had buffered long after we told the client that the outcome was unknown.
void set_failover(natsOptions* options) {
  constexpr std::string_view kAction = "set up failover";
  check(natsOptions_SetTimeout(options, kCallMs), kAction);
  check(natsOptions_SetWriteDeadline(options, 2 * kCallMs), kAction);
  check(natsOptions_SetPingInterval(options, kCallMs), kAction);
  check(natsOptions_SetMaxPingsOut(options, 2), kAction);
  check(natsOptions_SetMaxReconnect(options, -1), kAction);
  check(natsOptions_SetReconnectWait(options, kRetryPause.count()), kAction);
  check(natsOptions_SetReconnectBufSize(options, 1), kAction);
  check(natsOptions_SetFailRequestsOnDisconnect(options, true), kAction);
}

// To the library, tls:// alone does not require TLS.
void set_tls(natsOptions* options, const ClusterOptions& cluster) {
  if (std::ranges::none_of(cluster.nats, [](auto& url) { return url.starts_with("tls://"); })) {
    return;
  }
  check(natsOptions_SetSecure(options, true), "turn TLS on", Code::bad_config);
  const std::string trusted =
      cluster.ca_file.empty() ? "/etc/ssl/certs/ca-certificates.crt" : cluster.ca_file;
  check(natsOptions_LoadCATrustedCertificates(options, trusted.c_str()), "read " + trusted,
        Code::bad_config);
}

bool is_lasting(natsStatus status) {
  return status == NATS_CONNECTION_AUTH_FAILED || status == NATS_SSL_ERROR ||
         status == NATS_SECURE_CONNECTION_WANTED || status == NATS_INVALID_ARG;
}

}  // namespace

Connection::Connection(const ClusterOptions& cluster) {
  Owned<natsOptions, natsOptions_Destroy> options;
  check(natsOptions_Create(options.out()), "start");
  std::vector<const char*> urls(cluster.nats.size());
  std::ranges::transform(cluster.nats, urls.begin(), &std::string::c_str);
  check(natsOptions_SetServers(options.get(), urls.data(), static_cast<int>(urls.size())), "start");
  check(natsOptions_SetName(options.get(), cluster.node.c_str()), "start");
  check(natsOptions_SetIgnoreDiscoveredServers(options.get(), true), "start");
  check(natsOptions_SetSendAsap(options.get(), true), "start");
  // Each failure also reaches the call that it affects, so the library need not print it.
  const auto quiet = [](natsConnection*, natsSubscription*, natsStatus, void*) {};
  check(natsOptions_SetErrorHandler(options.get(), quiet, nullptr), "start");
  set_failover(options.get());
  set_tls(options.get(), cluster);

  Owned<natsConnection, natsConnection_Destroy> connection;
  const natsStatus status = natsConnection_Connect(connection.out(), options.get());
  check(status, "connect", is_lasting(status) ? Code::bad_config : Code::unavailable);
  connection_ = connection.share();

  jsOptions calls{.Wait = kCallMs};
  Owned<jsCtx, jsCtx_Destroy> jetstream;
  check(natsConnection_JetStream(jetstream.out(), connection_.get(), &calls), "use JetStream");
  jetstream_ = jetstream.share();
}

bool Connection::is_up() const {
  return natsConnection_Status(connection_.get()) == NATS_CONN_STATUS_CONNECTED;
}

size_t Connection::max_payload() const { return natsConnection_GetMaxPayload(connection_.get()); }

}  // namespace tablesalt::nats
