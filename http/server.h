#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "base/limits.h"
#include "base/memory_budget.h"
#include "base/thread_pool.h"
#include "http/message.h"
#include "http/port.h"

namespace tablesalt::http {

struct ServerOptions {
  std::string host = "127.0.0.1";   // an IP address
  uint16_t port = 7258;             // 0 takes any free one
  const Port* held_port = nullptr;  // in place of that one, if it is open already
  std::string tls_certificate;      // PEM files; with these it speaks only TLS
  std::string tls_key;
  size_t max_body = 32 * MiB;
  size_t max_connections = 10'000;
  std::chrono::milliseconds idle_timeout = std::chrono::minutes(5);  // between requests
  // For a whole header, and for each further byte of a body or a reply.
  std::chrono::milliseconds request_timeout = std::chrono::seconds(30);
  std::chrono::milliseconds stop_timeout = std::chrono::seconds(15);
};

// What the server works with. All of it must outlive the server.
struct ServerParts {
  Handler& handler;
  ThreadPool& stream_workers;
  MemoryBudget& body_memory;
  MemoryBudget& reply_memory;
};

// An HTTP/1.1 server with a network thread for each core.
class Server {
 public:
  // Starts to serve. Throws an Error if it cannot listen.
  Server(const ServerOptions& options, ServerParts parts);

  // Takes no more requests, and lets those under way finish, for `stop_timeout` at most.
  ~Server();

  // Reads the TLS files again, for new connections. If that throws, the old ones stay in use.
  void reload_tls();

  // Such as http://127.0.0.1:7258.
  std::string url() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

// Whether a host, with or without a port, names this machine: localhost or a loopback address.
bool is_loopback(std::string_view host);

}  // namespace tablesalt::http
