#include "cluster/cluster.h"

#include "server/routes/handlers.h"

namespace tablesalt {
namespace {

void require_addressee(const Backend& backend, const http::Request& request) {
  const ClusterOptions& options = backend.options.cluster;
  if (!backend.cluster || !request.target.ends_with(addressee(options, options.shard.index))) {
    throw Error(Code::not_found, "this route is for nodes of this server's cluster and version");
  }
}

}  // namespace

void post_cluster_call(Backend& backend, http::Exchange& exchange) {
  require_addressee(backend, exchange.request);
  backend.cluster->shard_server().answer(exchange.request.body.view(), [&exchange](Bytes reply) {
    exchange.respond({.content_type = "application/octet-stream", .body = std::move(reply)});
  });
}

void get_cluster_backup(Backend& backend, http::Exchange& exchange) {
  require_addressee(backend, exchange.request);
  get_backup(backend, exchange);
}

}  // namespace tablesalt
