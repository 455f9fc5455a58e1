#include "http/server.h"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_future.hpp>
#include <boost/beast/core/string.hpp>
#include <spdlog/spdlog.h>

#include <deque>

#include "http/network_thread.h"

namespace tablesalt::http {

using asio::ip::tcp;

// Accepts connections on the first network thread, and deals them out to all in turn.
class Server::Listener {
 public:
  Listener(ServerOptions options, ServerParts parts) : shared_{std::move(options), parts} {
    for (size_t i = 0; i < usable_cores(); ++i) {
      threads_.emplace_back(shared_);
    }
  }

  // NOLINTNEXTLINE(bugprone-exception-escape): it throws only for want of memory
  ~Listener() {
    if (accepting_.valid()) {
      post(threads_.front().executor(), [this] { acceptor_->close(); });
      accepting_.wait();
    }
    acceptor_.reset();
    shared_.stop_deadline = Clock::now() + shared_.options.stop_timeout;
  }

  void load_tls() {
    if (const ServerOptions& options = shared_.options; !options.tls_certificate.empty()) {
      TlsContext loaded = server_tls(options.tls_certificate, options.tls_key);
      const std::lock_guard lock(shared_.tls_mutex);
      shared_.current_tls = std::move(loaded);
    }
  }

  void listen(const Port& port) {
    const std::string& host = shared_.options.host;
    acceptor_.emplace(threads_.front().executor(), port.is_v6() ? tcp::v6() : tcp::v4(),
                      port.duplicate());
    url_ = fmt::format("{}://{}:{}", shared_.tls() ? "https" : "http",
                       port.is_v6() ? '[' + host + ']' : host, port.number());
    accepting_ = co_spawn(threads_.front().executor(), accept(), asio::use_future);
  }

  const std::string& url() const { return url_; }

 private:
  Task<> accept() {
    Timer pause(threads_.front().executor());
    for (size_t turn = 0; acceptor_->is_open(); ++turn) {
      NetworkThread& thread = threads_[turn % threads_.size()];
      Socket socket(thread.executor());
      boost::system::error_code status;
      if (shared_.connections < shared_.options.max_connections) {
        co_await acceptor_->async_accept(socket, asio::redirect_error(kAwait, status));
      }
      if (socket.is_open()) {
        thread.adopt(std::move(socket));
      } else if (acceptor_->is_open()) {
        pause.expires_after(std::chrono::milliseconds(10));  // until the sweep makes room
        co_await pause.async_wait(kAwait);
      }
    }
  }

  Shared shared_;
  std::deque<NetworkThread> threads_;
  std::optional<asio::basic_socket_acceptor<tcp, Executor>> acceptor_;
  std::future<void> accepting_;
  std::string url_;
};

Server::Server(const ServerOptions& options, ServerParts parts)
    : listener_(std::make_unique<Listener>(options, parts)) {
  listener_->load_tls();
  if (options.held_port != nullptr) {
    listener_->listen(*options.held_port);
  } else {
    listener_->listen(Port(options.host, options.port));
  }
}

Server::~Server() = default;

void Server::reload_tls() { listener_->load_tls(); }

std::string Server::url() const { return listener_->url(); }

bool is_loopback(std::string_view host) {
  if (host.starts_with('[')) {
    host = host.substr(1, host.find(']') - 1);
  } else if (host.find(':') == host.rfind(':')) {
    host = host.substr(0, host.find(':'));
  }
  if (host == "127.0.0.1" || boost::beast::iequals(host, "localhost")) {
    return true;
  }
  boost::system::error_code malformed;
  const auto address = asio::ip::make_address(std::string(host), malformed);
  return !malformed && address.is_loopback();
}

}  // namespace tablesalt::http
