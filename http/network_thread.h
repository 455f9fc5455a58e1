#pragma once

#include <atomic>
#include <list>
#include <mutex>
#include <thread>

#include "http/asio_types.h"
#include "http/server.h"
#include "http/tls.h"

namespace tablesalt::http {

// A body or a reply this small is outside the memory budgets.
constexpr size_t kFreeBytes = 16 * KiB;

// What all of a server's threads share.
struct Shared {
  ServerOptions options;
  ServerParts parts;
  std::atomic<size_t> connections = 0;
  std::atomic<bool> overdraft_taken = false;  // see RequestReader::reserve_body
  std::atomic<Clock::time_point> stop_deadline = Clock::time_point::max();

  TlsContext current_tls;  // under the mutex
  std::mutex tls_mutex;

  TlsContext tls() {
    const std::lock_guard lock(tls_mutex);
    return current_tls;
  }
  bool stopping() const { return stop_deadline.load() != Clock::time_point::max(); }
};

class Connection;

// A thread with its own event loop and connections. One timer serves all their timeouts.
class NetworkThread {
 public:
  explicit NetworkThread(Shared& shared);
  ~NetworkThread();  // the server must be stopping; returns when every connection has ended

  Executor executor() { return context_.get_executor(); }

  // Takes a socket that was made with this thread's executor. Thread-safe.
  void adopt(Socket socket);

  // The time of the last sweep, which is precise enough for timeouts and costs nothing to read.
  Clock::time_point now() const { return now_; }

 private:
  void run();
  Task<> serve(Socket socket);
  Task<> sweep();

  Shared& shared_;
  asio::io_context context_{1};
  Timer timer_{executor()};
  std::list<Connection*> connections_;
  Clock::time_point now_ = Clock::now();
  std::jthread thread_;
};

}  // namespace tablesalt::http
