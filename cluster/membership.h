#pragma once

#include <stop_token>

#include "cluster/directory.h"
#include "cluster/nats/stream.h"
#include "cluster/peers.h"
#include "store/options.h"

namespace tablesalt {

// A node's place in a cluster. Once it has one, its data folder is a replica that can follow the
// stream: it was already, or it seeded the stream, or it has loaded a peer's backup.
class Membership {
 public:
  // Throws Error(unavailable) where another try may work. It never discards a store that is not a
  // replica of this stream.
  Membership(ClusterOptions given, const StoreOptions& store, const std::string& admin_token,
             const std::stop_token& stop);

  const ClusterOptions options;
  const nats::Connection connection;
  Directory directory;
  const nats::Stream stream;
  Peers peers;
  std::function<void()> left_behind;  // called if the stream no longer holds what the store needs

 private:
  void load_backup(const Path& folder, const std::stop_token& stop);
};

}  // namespace tablesalt
