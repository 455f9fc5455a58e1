#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tablesalt::testing {

// A socket to a loopback port, for requests that a well-behaved client would not send. Each call
// throws if it has waited for a minute.
class RawConnection {
 public:
  // With a small `receive_bytes`, a reply that is not read soon stalls the server.
  explicit RawConnection(uint16_t port, int receive_bytes = 0);
  RawConnection(const RawConnection&) = delete;
  RawConnection& operator=(const RawConnection&) = delete;
  ~RawConnection();

  // Stops early if the server has hung up, since its reply may still be there to read.
  void send(std::string_view bytes) const;

  // Takes what comes up to and with `mark`, or all that comes if the server hangs up first.
  std::string read_through(std::string_view mark);

  // Takes all that comes until the server hangs up.
  std::string read_to_end();

  // Whether the server hung up with a reset, which a client cannot take for the end of a reply.
  bool was_reset() const { return reset_; }

 private:
  bool read_more();

  int socket_;
  std::string input_;
  bool reset_ = false;
};

}  // namespace tablesalt::testing
