#include "tests/support/raw_connection.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

namespace tablesalt::testing {
namespace {

template <typename T>
void set_option(int socket, int level, int name, T value) {
  ::setsockopt(socket, level, name, &value, sizeof value);
}

void throw_if_timed_out(ssize_t result) {
  if (result < 0 && errno == EAGAIN) {
    throw std::runtime_error("gave up waiting for the server");
  }
}

}  // namespace

RawConnection::RawConnection(uint16_t port, int receive_bytes)
    : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  set_option(socket_, SOL_SOCKET, SO_RCVTIMEO, timeval{.tv_sec = 60});
  set_option(socket_, SOL_SOCKET, SO_SNDTIMEO, timeval{.tv_sec = 60});
  set_option(socket_, IPPROTO_TCP, TCP_NODELAY, 1);
  if (receive_bytes > 0) {
    set_option(socket_, SOL_SOCKET, SO_RCVBUF, receive_bytes);
  }
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  if (::connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    const int cause = errno;
    ::close(socket_);
    throw std::system_error(cause, std::generic_category(), "cannot connect");
  }
}

RawConnection::~RawConnection() { ::close(socket_); }

void RawConnection::send(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    throw_if_timed_out(sent);
    bytes.remove_prefix(sent < 0 ? bytes.size() : sent);
  }
}

std::string RawConnection::read_through(std::string_view mark) {
  while (input_.find(mark) == std::string::npos) {
    if (!read_more()) {
      return std::exchange(input_, {});
    }
  }
  std::string taken = input_.substr(0, input_.find(mark) + mark.size());
  input_.erase(0, taken.size());
  return taken;
}

std::string RawConnection::read_to_end() {
  while (read_more()) {
  }
  return std::exchange(input_, {});
}

bool RawConnection::read_more() {
  std::array<char, 16384> bytes;
  const ssize_t got = ::recv(socket_, bytes.data(), bytes.size(), 0);
  throw_if_timed_out(got);
  reset_ = reset_ || got < 0;
  input_.append(bytes.data(), got < 0 ? 0 : got);
  return got > 0;
}

}  // namespace tablesalt::testing
