#pragma once

#include <memory>

#include "base/error.h"
#include "cluster/options.h"

// The library's own names for its types.
struct __natsConnection;
struct __jsCtx;

namespace tablesalt::nats {

// A connection to JetStream that reconnects for ever. A call through it waits a second at most, and
// throws Error(unavailable) if it fails. Thread-safe.
class Connection {
 public:
  // Throws Error(bad_config) if NATS refuses the credentials or TLS fails.
  explicit Connection(const ClusterOptions& cluster);

  bool is_up() const;
  size_t max_payload() const;
  __jsCtx* jetstream() const { return jetstream_.get(); }

 private:
  std::shared_ptr<__natsConnection> connection_;
  std::shared_ptr<__jsCtx> jetstream_;
};

}  // namespace tablesalt::nats
