#include "http/network_thread.h"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/redirect_error.hpp>
#include <spdlog/spdlog.h>

#include "http/connection.h"

namespace tablesalt::http {

using namespace std::chrono_literals;

NetworkThread::NetworkThread(Shared& shared) : shared_(shared) {
  co_spawn(executor(), sweep(), asio::detached);
  thread_ = std::jthread([this] {
    name_thread("network");
    run();
  });
}

// NOLINTNEXTLINE(bugprone-exception-escape): it throws only for want of memory
NetworkThread::~NetworkThread() {
  post(executor(), [this] { timer_.cancel(); });
}

// Waking a core that has gone idle takes longer than a small request does. So after any work the
// thread looks for more for a moment, giving way to any other that can run, before it sleeps.
void NetworkThread::run() {
  constexpr auto kLinger = 50us;
  while (context_.run_one() > 0) {
    for (auto until = Clock::now() + kLinger; Clock::now() < until;) {
      if (context_.poll() > 0) {
        until = Clock::now() + kLinger;
      } else {
        std::this_thread::yield();
      }
    }
  }
}

void NetworkThread::adopt(Socket socket) {
  ++shared_.connections;
  co_spawn(executor(), serve(std::move(socket)), asio::detached);
}

Task<> NetworkThread::serve(Socket socket) {
  Connection connection(std::move(socket), *this, shared_);
  const auto listed = connections_.insert(connections_.end(), &connection);
  try {
    co_await connection.run();
  } catch (const std::exception& error) {
    spdlog::error("a connection failed: {}", error.what());
  }
  connections_.erase(listed);
  --shared_.connections;
}

Task<> NetworkThread::sweep() {
  while (!shared_.stopping() || shared_.connections > 0) {
    boost::system::error_code woken;
    timer_.expires_after(shared_.stopping() ? 5ms : 100ms);
    co_await timer_.async_wait(asio::redirect_error(kAwait, woken));
    now_ = Clock::now();
    for (Connection* connection : connections_) {
      connection->sweep();
    }
  }
}

}  // namespace tablesalt::http
