#include "http/client_socket.h"

#include <boost/asio/connect.hpp>

#include <stdexcept>

namespace tablesalt::http {

namespace asio = boost::asio;
using asio::ip::tcp;

void ClientSocket::connect(const std::string& host, const std::string& port) {
  Status result = asio::error::timed_out;
  asio::async_connect(socket_, tcp::resolver(io_).resolve(host, port),
                      [&](Status status, const tcp::endpoint&) { result = status; });
  io_.restart();
  io_.run_until(deadline_);
  if (const Status status = result) {
    close();
    io_.run();
    throw std::runtime_error("cannot connect: " + status.message());
  }
  socket_.set_option(tcp::no_delay(true));
  socket_.non_blocking(true);
}

void ClientSocket::close() {
  Status ignored;
  std::ignore = socket_.close(ignored);
}

bool ClientSocket::is_usable() { return socket_.is_open() && !ready(POLLIN, {}); }

bool ClientSocket::ready(short events, std::chrono::milliseconds patience) {
  pollfd watched{.fd = socket_.native_handle(), .events = events};
  return ::poll(&watched, 1, static_cast<int>(patience.count())) > 0;
}

void ClientSocket::await(short events) {
  using namespace std::chrono;
  while (Clock::now() < deadline_) {
    if (ready(events, std::min<milliseconds>(ceil<milliseconds>(deadline_ - Clock::now()), 1h))) {
      return;
    }
  }
  throw std::runtime_error("timed out");
}

}  // namespace tablesalt::http
