#pragma once

#include "http/server.h"

namespace tablesalt {

// Holds a node's address while it has no store to serve from. It is alive, and not ready.
class Lobby final : private http::Handler {
 public:
  explicit Lobby(const http::ServerOptions& options)
      : server_(options, {*this, workers_, memory_, memory_}) {}

  http::Server& server() { return server_; }

 private:
  std::optional<http::Response> screen(http::Exchange& exchange) override;
  void note_unread(const http::Exchange& /*exchange*/, const Error& /*cause*/) override {}
  void handle(http::Exchange& /*exchange*/) override {}
  void note_reply(const http::Exchange& /*exchange*/, int /*status*/) override {}

  ThreadPool workers_{"lobby", 0};
  MemoryBudget memory_{16 * MiB};
  http::Server server_;
};

}  // namespace tablesalt
