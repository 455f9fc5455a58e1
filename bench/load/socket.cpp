#include "bench/load/socket.h"

#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

namespace tablesalt::bench {
namespace {

template <typename Setting>
void set_option(const Descriptor& socket, int level, int name, Setting setting) {
  checked(::setsockopt(socket.get(), level, name, &setting, sizeof setting), "setsockopt");
}

}  // namespace

Descriptor connect_to(uint16_t port) {
  Descriptor socket(::socket(AF_INET, SOCK_STREAM, 0), "socket");
  set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  set_option(socket, SOL_SOCKET, SO_LINGER, linger{.l_onoff = 1, .l_linger = 0});
  sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  checked(::connect(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address),
          "connect");
  return socket;
}

bool try_send(const Descriptor& socket, std::string_view bytes) {
  return std::cmp_equal(
      ::send(socket.get(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL), bytes.size());
}

std::string request_head(std::string_view method, std::string_view target, size_t body_bytes) {
  return fmt::format("{} {} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {}\r\n\r\n", method,
                     target, body_bytes);
}

}  // namespace tablesalt::bench
