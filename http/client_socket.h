#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <poll.h>

#include <string>

#include "base/time.h"

namespace tablesalt::http {

// A socket whose calls block until a deadline, which Asio's own cannot. It is a stream that Asio's
// algorithms and its TLS can use. Past the deadline, calls throw std::runtime_error.
class ClientSocket {
 public:
  using Status = boost::system::error_code;
  using lowest_layer_type = boost::asio::ip::tcp::socket::lowest_layer_type;
  using executor_type = lowest_layer_type::executor_type;

  void set_deadline(Clock::time_point deadline) { deadline_ = deadline; }
  void connect(const std::string& host, const std::string& port);
  void close();

  // Whether it is open and the server has not closed it, between two requests.
  bool is_usable();

  template <typename Buffers>
  size_t read_some(const Buffers& buffers, Status& status) {
    await(POLLIN);
    return retry(POLLIN, status, [&] { return socket_.read_some(buffers, status); });
  }

  template <typename Buffers>
  size_t write_some(const Buffers& buffers, Status& status) {
    return retry(POLLOUT, status, [&] { return socket_.write_some(buffers, status); });
  }

  lowest_layer_type& lowest_layer() { return socket_.lowest_layer(); }
  executor_type get_executor() { return socket_.get_executor(); }

 private:
  template <typename Transfer>
  size_t retry(short events, const Status& status, Transfer transfer) {
    size_t bytes = transfer();
    for (; status == boost::asio::error::would_block; bytes = transfer()) {
      await(events);
    }
    return bytes;
  }

  bool ready(short events, std::chrono::milliseconds patience);
  void await(short events);

  Clock::time_point deadline_;
  boost::asio::io_context io_{1};
  boost::asio::ip::tcp::socket socket_{io_};
};

}  // namespace tablesalt::http
