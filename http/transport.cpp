#include "http/transport.h"

#include <boost/asio/redirect_error.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <poll.h>

#include <vector>

namespace tablesalt::http {
namespace {

auto into(Transport::Status& status) { return asio::redirect_error(kAwait, status); }

}  // namespace

struct Transport::Tls {
  Tls(Socket& socket, TlsContext settings)
      : context(std::move(settings)), stream(socket, *context) {}

  TlsContext context;
  asio::ssl::stream<Socket&> stream;
};

Transport::Transport(Socket socket, const TlsContext& tls)
    : socket_(std::move(socket)), tls_(tls ? std::make_unique<Tls>(socket_, tls) : nullptr) {
  Status ignored;  // the first read meets it again
  std::ignore = socket_.set_option(asio::ip::tcp::no_delay(true), ignored);
  std::ignore = socket_.non_blocking(true, ignored);
  peer_ = socket_.remote_endpoint(ignored).address();
}

Transport::~Transport() = default;

Task<> Transport::greet(Status& status) {
  return tls_->stream.async_handshake(asio::ssl::stream_base::server, into(status));
}

Task<> Transport::take_leave(Status& status) { return tls_->stream.async_shutdown(into(status)); }

Task<size_t> Transport::read_some(asio::mutable_buffer buffer, Status& status) {
  if (tls_) {
    return tls_->stream.async_read_some(buffer, into(status));
  }
  return socket_.async_read_some(buffer, into(status));
}

Task<size_t> Transport::write_some(const Buffers& buffers, Status& status) {
  if (tls_) {
    return tls_->stream.async_write_some(buffers, into(status));
  }
  return socket_.async_write_some(buffers, into(status));
}

size_t Transport::try_write(const Buffers& buffers) {
  Status ignored;  // write_some meets it again
  return tls_ ? 0 : socket_.write_some(buffers, ignored);
}

Task<> Transport::drain() {
  std::vector<char> dropped(16 << 10);
  Status status;
  std::ignore = socket_.shutdown(Socket::shutdown_send, status);
  while (!status) {
    co_await socket_.async_read_some(asio::buffer(dropped), into(status));
  }
}

bool Transport::peer_hung_up() {
  pollfd watched{socket_.native_handle(), POLLRDHUP, 0};
  return poll(&watched, 1, 0) > 0;
}

void Transport::cancel() {
  Status ignored;
  std::ignore = socket_.cancel(ignored);
}

void Transport::close() {
  Status ignored;
  std::ignore = socket_.close(ignored);
}

void Transport::reset() {
  Status ignored;
  std::ignore = socket_.set_option(Socket::linger(true, 0), ignored);
  close();
}

}  // namespace tablesalt::http
