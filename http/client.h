#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tablesalt::http {

using Headers = std::vector<std::pair<std::string, std::string>>;

struct Reply {
  int status = 0;
  Headers headers;
  std::string body;

  // The value of a header, named in any letter case, or "" if there is none.
  std::string_view header(std::string_view name) const;
};

// The server's certificate is not accepted, so trying again will not help.
struct UntrustedServer : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A blocking HTTP/1.1 client on one keep-alive connection, which it opens when it needs one.
// For one thread at a time.
class Client {
 public:
  Client(std::string host, uint16_t port,
         std::chrono::milliseconds timeout = std::chrono::minutes(5));

  // For an http or https URL, whose path goes before every target. The server's certificate must be
  // signed by one in `ca_file`, or else by one that the system trusts. Throws Error(bad_config).
  static Client for_url(std::string_view url, const std::string& ca_file = {});

  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  ~Client();

  // Sends it with every request from now on, unless it is "". Throws Error(bad_config) unless it is
  // one word of ASCII, with or without white space around it.
  void set_token(std::string_view token);

  // For each request from now on.
  void set_timeout(std::chrono::milliseconds timeout);

  // Throws std::runtime_error if the connection fails, the timeout passes or the reply is cut off.
  // `target` is sent as it is, without escaping.
  Reply request(std::string_view method, std::string_view target, std::string_view body = {},
                const Headers& headers = {});

  Reply get(std::string_view target) { return request("GET", target); }
  Reply post(std::string_view target, std::string_view body = {}, const Headers& headers = {}) {
    return request("POST", target, body, headers);
  }

  // A GET of a body that may be larger than memory. The result gives its next piece, and "" at its
  // end; the timeout is for each. Both throw std::runtime_error, as does any status but 200.
  std::function<std::string()> download(std::string_view target);

 private:
  struct Connection;
  std::unique_ptr<Connection> connection_;
};

}  // namespace tablesalt::http
