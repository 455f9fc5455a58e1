#pragma once

#include <cstdint>
#include <string>

namespace tablesalt::http {

// A TCP port that listens while this, or a server that was given it, lives. Clients that come
// between two such servers wait for the second.
class Port {
 public:
  // `host` is an IP address, and a `number` of 0 takes any free one. Throws Error(io_error).
  Port(const std::string& host, uint16_t number);
  Port(const Port&) = delete;
  Port& operator=(const Port&) = delete;
  ~Port();

  uint16_t number() const { return number_; }
  bool is_v6() const { return is_v6_; }

  // Another descriptor of the socket, for the caller to close.
  int duplicate() const;

 private:
  int descriptor_ = -1;
  uint16_t number_ = 0;
  bool is_v6_ = false;
};

}  // namespace tablesalt::http
