#pragma once

#include <array>
#include <memory>

#include "http/asio_types.h"
#include "http/tls.h"

namespace tablesalt::http {

// An accepted socket, with or without TLS. Failures come back in `status`.
class Transport {
 public:
  using Status = boost::system::error_code;
  using Buffers = std::array<asio::const_buffer, 2>;

  // `tls` may be null.
  Transport(Socket socket, const TlsContext& tls);
  ~Transport();

  Executor executor() { return socket_.get_executor(); }
  bool is_secure() const { return tls_ != nullptr; }

  // Only with TLS: before the first read, and after the last write.
  Task<> greet(Status& status);
  Task<> take_leave(Status& status);

  Task<size_t> read_some(asio::mutable_buffer buffer, Status& status);
  Task<size_t> write_some(const Buffers& buffers, Status& status);

  // Writes what it can without waiting, which may be nothing.
  size_t try_write(const Buffers& buffers);

  // Reads and drops the peer's bytes until it closes, after telling it that no more will come.
  Task<> drain();

  const asio::ip::address& peer() const { return peer_; }
  bool peer_hung_up();

  // Each ends the wait that is under way. After reset() the peer sees a failure, not an end.
  void cancel();
  void close();
  void reset();

 private:
  struct Tls;

  Socket socket_;
  asio::ip::address peer_;
  std::unique_ptr<Tls> tls_;
};

}  // namespace tablesalt::http
