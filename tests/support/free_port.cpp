#include "tests/support/free_port.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <random>

namespace tablesalt::testing {
namespace {

// Gives a socket bound to the port, or -1.
int bound_socket(int type, uint16_t port) {
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  const int descriptor = socket(AF_INET, type | SOCK_CLOEXEC, 0);
  if (bind(descriptor, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    close(descriptor);
    return -1;
  }
  return descriptor;
}

}  // namespace

// The UDP port of the same number stays bound, as the sign to other tests that it is taken.
uint16_t free_port() {
  for (std::random_device random;;) {
    const auto port = static_cast<uint16_t>(20'000 + random() % 12'000);
    if (bound_socket(SOCK_DGRAM, port) >= 0 && close(bound_socket(SOCK_STREAM, port)) == 0) {
      return port;
    }
  }
}

}  // namespace tablesalt::testing
