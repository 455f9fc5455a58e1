#include "cluster/membership.h"

#include <spdlog/spdlog.h>

#include "cluster/replica/restore.h"
#include "cluster/shards/protocol.h"
#include "store/admin/replica_folder.h"

namespace tablesalt {
namespace {

// For each piece of a backup. The first waits for a flush.
constexpr std::chrono::seconds kBackupPatience(20);

nats::Stream adopt_stream(const nats::Connection& connection, const ClusterOptions& options,
                          const StoreOptions& store) {
  clear_unfinished_restore(store.folder);
  const Standing standing = standing_of(store, options.shard);
  const nats::Stream::Origin own{standing.epoch, standing.position};
  nats::Stream stream(connection, options, standing.replica ? std::nullopt : std::optional(own));
  const nats::Stream::Origin& origin = stream.origin();
  if (standing.replica ? origin.epoch != own.epoch : origin != own && standing.position > 0) {
    throw Error(Code::bad_config,
                "{} holds other data than the stream {} started from; give this node an empty "
                "folder, or start a new cluster from this one under another cluster_name",
                store.folder.string(), stream.name());
  }
  if (!standing.replica) {
    make_replica(store.folder, origin.epoch);
  }
  return stream;
}

}  // namespace

Membership::Membership(ClusterOptions given, const StoreOptions& store,
                       const std::string& admin_token, const std::stop_token& stop)
    : options(std::move(given)),
      connection(options),
      directory(connection, options),
      stream(adopt_stream(connection, options, store)),
      peers(admin_token, options.ca_file) {
  directory.refresh();
  Position flushed = standing_of(store, options.shard).position;
  if (stream.state().first > flushed + 1) {
    load_backup(store.folder, stop);
    flushed = standing_of(store, options.shard).position;
  }
  directory.announce(flushed, false);
}

void Membership::load_backup(const Path& folder, const std::stop_token& stop) {
  auto announced = Clock::time_point::min();
  const auto hold_the_stream = [&] {
    if (stop.stop_requested()) {
      throw Error(Code::cancelled, "stopping");
    }
    if (Clock::now() > announced + std::chrono::seconds(1)) {
      announced = Clock::now();
      try {
        directory.announce(0, false);
      } catch (const Error& error) {
        spdlog::debug("{}", error.message());  // the backup does not depend on NATS
      }
    }
  };
  std::string failure = "the shard has no other";
  for (const Member& peer : directory.others_in(options.shard.index)) {
    try {
      http::Client client = peers.connect(peer.url, kBackupPatience);
      const TarPieces pieces =
          client.download("/v1/cluster/backup" + addressee(options, peer.shard));
      spdlog::info("loading a backup from the node {}", peer.name);
      restore_replica(folder, stream.origin().epoch, pieces, hold_the_stream);
      return;
    } catch (const std::exception& error) {
      failure = error.what();
    }
  }
  throw Error(Code::unavailable, "this node needs a backup from another replica: {}", failure);
}

}  // namespace tablesalt
