#pragma once

#include <boost/beast/core/flat_buffer.hpp>

#include "http/network_thread.h"
#include "http/reply_head.h"
#include "http/request_parser.h"
#include "http/signal.h"
#include "http/transport.h"

namespace tablesalt::http {

// One client's socket, and the requests on it one after another. It stays on its network thread.
class Connection final : private Exchange {
 public:
  Connection(Socket socket, NetworkThread& thread, Shared& shared);

  Task<> run();

  // Ends the connection if its client has had its time, or is holding what others need.
  void sweep();

 private:
  // What the connection is waiting for.
  enum class Phase { idle, header, body, server, reply, drain };

  // How reading a request ended.
  enum class Intake { complete, refused, closed };

  Task<> serve_requests();
  Task<Intake> read_request(RequestParser& parser);
  Task<bool> read_body(RequestParser& parser);
  Task<> reserve_body();
  void release_body();
  bool parse_buffered(RequestParser& parser);
  asio::mutable_buffer buffer_space(size_t wanted);
  void dispatch();
  std::string sender() const override { return transport_.peer().to_string(); }
  void respond(Response response) override;
  void hold_reply(Response response) override;

  Framing start_reply(const RequestParser& parser, bool keep_alive);
  Task<bool> send_stream(Framing framing);
  bool try_send(std::string_view& body);
  Task<bool> send(std::string_view body);
  void note_sent(size_t bytes, std::string_view& body);

  void enter(Phase phase);
  void note_progress(size_t bytes);
  bool is_overdue() const;
  void abort();

  Transport transport_;
  NetworkThread& thread_;
  Shared& shared_;
  boost::beast::flat_buffer input_;
  Bytes head_;  // goes out before the next piece of a body
  Response response_;
  Reservation reply_memory_;
  Signal signal_;
  bool has_overdraft_ = false;
  bool timed_out_ = false;

  Phase phase_ = Phase::idle;
  Clock::time_point phase_start_;
  Clock::time_point last_byte_;
  Clock::time_point last_stride_;  // when another kStrideBytes had moved
  size_t stride_bytes_ = 0;
};

}  // namespace tablesalt::http
