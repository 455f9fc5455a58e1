#include "http/client.h"

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/buffers_suffix.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <poll.h>

#include <algorithm>
#include <array>
#include <limits>
#include <stdexcept>

namespace tablesalt::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::ip::tcp;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;
using Parser = beast::http::response_parser<beast::http::string_body>;

constexpr size_t kReadBytes = 256 << 10;
constexpr uint32_t kMaxHeaderBytes = 1 << 20;

std::string_view find_header(const Headers& headers, std::string_view name) {
  auto found = std::ranges::find_if(
      headers, [&](const auto& header) { return beast::iequals(header.first, name); });
  return found == headers.end() ? std::string_view() : found->second;
}

// The caller's own Host, Content-Length or Transfer-Encoding takes the place of ours.
std::string request_head(std::string_view method, std::string_view target, std::string_view host,
                         size_t body_bytes, const Headers& headers) {
  std::string head;
  auto add = [&](std::string_view name, std::string_view value) {
    head.append(name).append(": ").append(value).append("\r\n");
  };
  auto given = [&](std::string_view name) { return !find_header(headers, name).empty(); };
  head.append(method).append(" ").append(target).append(" HTTP/1.1\r\n");
  if (!given("Host")) {
    add("Host", host);
  }
  bool has_body = body_bytes > 0 || method == "POST" || method == "PUT";
  if (has_body && !given("Content-Length") && !given("Transfer-Encoding")) {
    add("Content-Length", std::to_string(body_bytes));
  }
  for (const auto& [name, value] : headers) {
    add(name, value);
  }
  return head.append("\r\n");
}

Reply to_reply(Parser::value_type message) {
  Reply reply{.status = static_cast<int>(message.result_int()), .body = std::move(message.body())};
  for (const auto& field : message) {
    reply.headers.emplace_back(field.name_string(), field.value());
  }
  return reply;
}

}  // namespace

// Asio's blocking calls have no timeout, so the socket does not block and poll() does the waiting.
struct Client::Connection {
  Connection(std::string name, uint16_t number, std::chrono::milliseconds limit)
      : host(std::move(name)), port(std::to_string(number)), timeout(limit) {}

  std::string authority() const {
    return (host.find(':') == std::string::npos ? host : "[" + host + "]") + ":" + port;
  }

  bool ready(short events, std::chrono::milliseconds patience) {
    pollfd watched{.fd = socket.native_handle(), .events = events};
    return ::poll(&watched, 1, static_cast<int>(patience.count())) > 0;
  }

  void await(short events) {
    using namespace std::chrono;
    while (Clock::now() < deadline) {
      if (ready(events, std::min<milliseconds>(ceil<milliseconds>(deadline - Clock::now()), 1h))) {
        return;
      }
    }
    throw std::runtime_error("timed out");
  }

  // An idle connection is readable only when the server has closed it.
  void open_if_closed() {
    if (socket.is_open() && !ready(POLLIN, {})) {
      return;
    }
    close();
    error_code result = asio::error::timed_out;
    asio::async_connect(socket, tcp::resolver(io).resolve(host, port),
                        [&](error_code error, const tcp::endpoint&) { result = error; });
    io.restart();
    io.run_until(deadline);
    if (error_code error = result) {
      close();
      io.run();
      throw std::runtime_error("cannot connect: " + error.message());
    }
    socket.set_option(tcp::no_delay(true));
    socket.non_blocking(true);
  }

  void close() {
    error_code ignored;
    socket.close(ignored);  // NOLINT(bugprone-unused-return-value)
    input.clear();
  }

  // A server may refuse a request and hang up before it has all of it. Its reply can still be
  // read, so a failed write is left for receive() to report.
  void send(std::string_view head, std::string_view body) {
    using Parts = std::array<asio::const_buffer, 2>;
    beast::buffers_suffix<Parts> rest(Parts{asio::buffer(head), asio::buffer(body)});
    while (asio::buffer_size(rest) > 0) {
      error_code error;
      rest.consume(socket.write_some(rest, error));
      if (error == asio::error::would_block) {
        await(POLLOUT);
      } else if (error) {
        return;
      }
    }
  }

  // Returns false at the end of the stream.
  bool read_more() {
    error_code error;
    do {
      await(POLLIN);
      input.commit(socket.read_some(input.prepare(kReadBytes), error));
    } while (error == asio::error::would_block);
    if (error && error != asio::error::eof) {
      throw std::runtime_error(error.message());
    }
    return !error;
  }

  // Feeds the parser by hand, because Beast's own loop reads at most 64 KiB at a time.
  void parse(Parser& parser) {
    while (!parser.is_done()) {
      error_code error = beast::http::error::need_more;
      if (input.size() > 0) {
        input.consume(parser.put(input.data(), error));
      }
      if (error == beast::http::error::need_more) {
        if (read_more()) {
          continue;
        }
        if (!parser.got_some()) {
          throw std::runtime_error("the connection closed without a reply");
        }
        parser.put_eof(error);
      }
      if (error) {
        throw std::runtime_error("the reply is cut off or malformed: " + error.message());
      }
    }
  }

  Reply receive(bool head_only) {
    Parser parser;
    parser.header_limit(kMaxHeaderBytes);
    parser.body_limit(std::numeric_limits<uint64_t>::max());
    parser.eager(true);
    parser.skip(head_only);
    parse(parser);
    if (!parser.keep_alive()) {
      close();
    }
    return to_reply(parser.release());
  }

  std::string host;
  std::string port;
  std::chrono::milliseconds timeout;
  Clock::time_point deadline;
  asio::io_context io{1};
  tcp::socket socket{io};
  beast::flat_buffer input;
};

std::string_view Reply::header(std::string_view name) const { return find_header(headers, name); }

Client::Client(std::string host, uint16_t port, std::chrono::milliseconds timeout)
    : connection_(std::make_unique<Connection>(std::move(host), port, timeout)) {}
Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

Reply Client::request(std::string_view method, std::string_view target, std::string_view body,
                      const Headers& headers) {
  Connection& connection = *connection_;
  connection.deadline = Clock::now() + connection.timeout;
  try {
    connection.open_if_closed();
    connection.send(request_head(method, target, connection.authority(), body.size(), headers),
                    body);
    Reply reply;
    while (reply.status < 200) {  // Skips "100 Continue".
      reply = connection.receive(method == "HEAD");
    }
    return reply;
  } catch (const std::runtime_error& error) {
    connection.close();
    throw std::runtime_error(std::string(method) + " http://" + connection.authority() +
                             std::string(target) + ": " + error.what());
  }
}

}  // namespace tablesalt::http
