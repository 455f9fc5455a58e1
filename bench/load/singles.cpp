#include "bench/load/singles.h"

#include <strings.h>
#include <sys/epoll.h>

#include <array>
#include <cstdlib>

#include "bench/load/socket.h"
#include "bench/require.h"

namespace tablesalt::bench {
namespace {

constexpr size_t kConnections = 128;
constexpr int kTimeoutMs = 60'000;

// Replies to writes are never chunked: they have a Content-Length, or no body.
bool is_whole_reply(std::string_view bytes) {
  constexpr std::string_view kBlankLine = "\r\n\r\n";
  constexpr std::string_view kLength = "\ncontent-length:";
  size_t head_end = bytes.find(kBlankLine);
  if (head_end == std::string_view::npos) {
    return false;
  }
  size_t body_bytes = 0;
  for (size_t at = bytes.find('\n'); at < head_end; at = bytes.find('\n', at + 1)) {
    if (head_end - at > kLength.size() &&
        ::strncasecmp(&bytes[at], kLength.data(), kLength.size()) == 0) {
      body_bytes = std::strtoul(&bytes[at + kLength.size()], nullptr, 10);
    }
  }
  return bytes.size() >= head_end + kBlankLine.size() + body_bytes;
}

class Connection {
 public:
  explicit Connection(uint16_t port) : socket_(connect_to(port)) {}

  int descriptor() const { return socket_.get(); }
  double waited_ms() const { return since_sent_.ms(); }

  void send(std::string_view request) {
    received_ = 0;
    since_sent_ = {};
    require(try_send(socket_, request), "a connection did not take a request");
  }

  // Reads once. Returns whether the reply is now whole.
  bool receive() {
    ssize_t size = ::read(descriptor(), buffer_.data() + received_, buffer_.size() - received_);
    require(size > 0, "a connection ended before its reply");
    received_ += size;
    std::string_view reply(buffer_.data(), received_);
    bool whole = is_whole_reply(reply);
    require(!whole || reply.starts_with("HTTP/1.1 2"), "a write was answered with {}", reply);
    return whole;
  }

 private:
  Descriptor socket_;
  Stopwatch since_sent_;
  size_t received_ = 0;
  std::array<char, 1024> buffer_{};
};

}  // namespace

std::vector<std::string> single_requests(const Server& server, std::span<const Batch> batches) {
  std::vector<std::string> requests;
  for (std::string_view line : split_lines(batches)) {
    requests.push_back(request_head("POST", server.write_target(), line.size()).append(line));
  }
  return requests;
}

Samples post_singles(const Server& server, std::span<const std::string> requests) {
  Descriptor epoll(::epoll_create1(0), "epoll_create1");
  std::vector<Connection> connections;
  size_t sent = 0;
  for (; sent < kConnections && sent < requests.size(); ++sent) {
    Connection& connection = connections.emplace_back(server.port());
    epoll_event watched{.events = EPOLLIN, .data = {.u64 = sent}};
    checked(::epoll_ctl(epoll.get(), EPOLL_CTL_ADD, connection.descriptor(), &watched),
            "epoll_ctl");
    connection.send(requests[sent]);
  }
  Samples reply_ms;
  std::array<epoll_event, kConnections> ready{};
  for (size_t answered = 0; answered < requests.size();) {
    int count = ::epoll_wait(epoll.get(), ready.data(), ready.size(), kTimeoutMs);
    require(checked(count, "epoll_wait") > 0, "{} stopped answering", server.name());
    for (const epoll_event& event : std::span(ready).first(count)) {
      Connection& connection = connections[event.data.u64];
      if (!connection.receive()) {
        continue;
      }
      reply_ms.add(connection.waited_ms());
      ++answered;
      if (sent < requests.size()) {
        connection.send(requests[sent++]);
      }
    }
  }
  return reply_ms;
}

}  // namespace tablesalt::bench
