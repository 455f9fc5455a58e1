#include "http/client.h"

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/url/parse.hpp>

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <stdexcept>

#include "base/error.h"
#include "http/client_socket.h"
#include "http/tls.h"

namespace tablesalt::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using boost::system::error_code;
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
                         std::string_view authorization, size_t body_bytes,
                         const Headers& headers) {
  std::string head;
  auto add = [&](std::string_view name, std::string_view value) {
    head.append(name).append(": ").append(value).append("\r\n");
  };
  auto given = [&](std::string_view name) { return !find_header(headers, name).empty(); };
  head.append(method).append(" ").append(target).append(" HTTP/1.1\r\n");
  if (!given("Host")) {
    add("Host", host);
  }
  if (!authorization.empty()) {
    add("Authorization", authorization);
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

void set_up(Parser& parser) {
  parser.header_limit(kMaxHeaderBytes);
  parser.body_limit(std::numeric_limits<uint64_t>::max());
  parser.eager(true);
}

Reply to_reply(Parser::value_type message) {
  Reply reply{.status = static_cast<int>(message.result_int()), .body = std::move(message.body())};
  for (const auto& field : message) {
    reply.headers.emplace_back(field.name_string(), field.value());
  }
  return reply;
}

}  // namespace

struct Client::Connection {
  Connection(std::string name, uint16_t number, std::chrono::milliseconds limit)
      : host(std::move(name)), port(std::to_string(number)), timeout(limit) {}

  std::string authority() const {
    return (host.find(':') == std::string::npos ? host : "[" + host + "]") + ":" + port;
  }

  void open_if_closed() {
    if (socket.is_usable()) {
      return;
    }
    close();
    socket.connect(host, port);
    if (tls) {
      shake_hands();
    }
  }

  void shake_hands() {
    secure.emplace(socket, *tls);
    SSL* const ssl = secure->native_handle();
    // An address is no server name (RFC 6066).
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), host.c_str()) != 1 &&
        (SSL_set1_host(ssl, host.c_str()) != 1 ||
         SSL_set_tlsext_host_name(ssl, host.c_str()) != 1)) {
      throw std::runtime_error("TLS cannot use that host name");
    }
    error_code error;
    if (!secure->handshake(asio::ssl::stream_base::client, error)) {
      return;
    }
    if (const long verdict = SSL_get_verify_result(ssl); verdict != X509_V_OK) {
      throw UntrustedServer(fmt::format("the certificate of {} is not accepted: {}", authority(),
                                        X509_verify_cert_error_string(verdict)));
    }
    throw std::runtime_error("TLS failed: " + error.message());
  }

  void close() {
    secure.reset();
    socket.close();
    input.clear();
  }

  // A server may refuse a request and hang up before it has all of it. Its reply can still be
  // read, so a failed write is left for receive() to report.
  void send(std::string_view method, std::string_view target, std::string_view body,
            const Headers& headers) {
    open_if_closed();
    const std::string head = request_head(method, base_path + std::string(target), authority(),
                                          authorization, body.size(), headers);
    const std::array parts{asio::buffer(head), asio::buffer(body)};
    const auto at_once = [](const error_code& error, size_t) {
      return error ? 0 : size_t{1} << 30;
    };
    error_code ignored;
    if (secure) {
      asio::write(*secure, parts, at_once, ignored);
    } else {
      asio::write(socket, parts, at_once, ignored);
    }
  }

  // Returns false at the end of the stream.
  bool read_more() {
    error_code error;
    const auto space = input.prepare(kReadBytes);
    input.commit(secure ? secure->read_some(space, error) : socket.read_some(space, error));
    if (error && error != asio::error::eof) {
      throw std::runtime_error(error.message());
    }
    return !error;
  }

  // Feeds the parser by hand, because Beast's own loop reads at most 64 KiB at a time.
  void parse(Parser& parser, size_t enough_body = std::numeric_limits<size_t>::max()) {
    while (!parser.is_done() && parser.get().body().size() < enough_body) {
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
    set_up(parser);
    parser.skip(head_only);
    parse(parser);
    if (!parser.keep_alive()) {
      close();
    }
    return to_reply(parser.release());
  }

  // Gives `step` the timeout, and names the request if it fails.
  template <typename Step>
  auto attempt(std::string_view method, std::string_view target, Step step) {
    socket.set_deadline(Clock::now() + timeout);
    try {
      return step();
    } catch (const UntrustedServer&) {
      close();
      throw;
    } catch (const std::runtime_error& error) {
      close();
      throw std::runtime_error(fmt::format("{} {}://{}{}{}: {}", method, tls ? "https" : "http",
                                           authority(), base_path, target, error.what()));
    }
  }

  std::string host;
  std::string port;
  std::chrono::milliseconds timeout;
  std::string base_path;
  std::string authorization;
  TlsContext tls;
  ClientSocket socket;
  std::optional<asio::ssl::stream<ClientSocket&>> secure;
  beast::flat_buffer input;
};

std::string_view Reply::header(std::string_view name) const { return find_header(headers, name); }

Client::Client(std::string host, uint16_t port, std::chrono::milliseconds timeout)
    : connection_(std::make_unique<Connection>(std::move(host), port, timeout)) {}

Client Client::for_url(std::string_view url, const std::string& ca_file) {
  const auto parsed = boost::urls::parse_absolute_uri(url);
  const bool secure = parsed && parsed->scheme_id() == boost::urls::scheme::https;
  if (!parsed || (!secure && parsed->scheme_id() != boost::urls::scheme::http) ||
      parsed->encoded_host().empty() || parsed->has_userinfo() || parsed->has_query()) {
    throw Error(Code::bad_config,
                "the URL must be like http://127.0.0.1:7258 or https://example.org, with no "
                "password and no query");
  }
  const uint16_t usual_port = secure ? 443 : 80;
  Client client(parsed->host_address(), parsed->has_port() ? parsed->port_number() : usual_port);
  const std::string_view path = parsed->encoded_path();
  client.connection_->base_path = path.substr(0, path.find_last_not_of('/') + 1);
  client.connection_->tls = secure ? client_tls(ca_file) : nullptr;
  return client;
}

Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

void Client::set_token(std::string_view token) {
  const std::string word = boost::trim_copy(std::string(token));
  if (!boost::all(word, boost::is_from_range('!', '~'))) {
    throw Error(Code::bad_config, "the token must be one word of ASCII");
  }
  connection_->authorization = word.empty() ? "" : "Bearer " + word;
}

void Client::set_timeout(std::chrono::milliseconds timeout) { connection_->timeout = timeout; }

Reply Client::request(std::string_view method, std::string_view target, std::string_view body,
                      const Headers& headers) {
  return connection_->attempt(method, target, [&] {
    connection_->send(method, target, body, headers);
    Reply reply;
    while (reply.status < 200) {  // Skips "100 Continue".
      reply = connection_->receive(method == "HEAD");
    }
    return reply;
  });
}

std::function<std::string()> Client::download(std::string_view target) {
  Connection& connection = *connection_;
  const auto parser = std::make_shared<Parser>();
  set_up(*parser);
  connection.attempt("GET", target, [&] {
    connection.send("GET", target, {}, {});
    connection.parse(*parser, 1);
    if (parser->get().result_int() != 200) {
      throw std::runtime_error(
          fmt::format("{} {}", parser->get().result_int(), excerpt(parser->get().body())));
    }
  });
  return [&connection, parser, target = std::string(target)] {
    connection.attempt("GET", target, [&] { connection.parse(*parser, kReadBytes); });
    return std::exchange(parser->get().body(), {});
  };
}

}  // namespace tablesalt::http
