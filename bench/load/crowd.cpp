#include "bench/load/crowd.h"

#include <poll.h>
#include <sys/resource.h>

#include <algorithm>
#include <span>

#include "bench/load/socket.h"

namespace tablesalt::bench {
namespace {

using namespace std::chrono_literals;

constexpr size_t kAnnouncedBytes = 16 << 20;

// Takes a tenth of the sockets in turn, so that the bytes come evenly.
void trickle(std::span<const Descriptor> sockets, const std::stop_token& stop) {
  constexpr size_t kTurns = 10;
  for (size_t turn = 0; !stop.stop_requested(); turn = (turn + 1) % kTurns) {
    for (size_t i = turn; i < sockets.size(); i += kTurns) {
      try_send(sockets[i], " ");
    }
    std::this_thread::sleep_for(1000ms / kTurns);
  }
}

}  // namespace

Crowd::Crowd(const Server& server, Size size) {
  auto join = [&](size_t count, std::string_view opening) {
    for (size_t i = 0; i < count; ++i) {
      try_send(sockets_.emplace_back(connect_to(server.port())), opening);
    }
  };
  join(size.slow, request_head("POST", server.write_target(), kAnnouncedBytes));
  join(size.idle, "");
  join(size.stalled, request_head("GET", server.query_target({}), 0));
  trickle_ = std::jthread([slow = std::span(sockets_).first(size.slow)](
                              const std::stop_token& stop) { trickle(slow, stop); });
}

size_t Crowd::connected() const {
  return std::ranges::count_if(sockets_, [](const Descriptor& socket) {
    pollfd watched{.fd = socket.get(), .events = POLLRDHUP};
    return ::poll(&watched, 1, 0) == 0;
  });
}

void raise_open_file_limit() {
  rlimit limit{};
  checked(::getrlimit(RLIMIT_NOFILE, &limit), "getrlimit");
  limit.rlim_cur = limit.rlim_max;
  checked(::setrlimit(RLIMIT_NOFILE, &limit), "setrlimit");
}

}  // namespace tablesalt::bench
