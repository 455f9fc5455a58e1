#pragma once

#include <boost/beast/core/flat_buffer.hpp>

#include "http/reply_writer.h"

namespace tablesalt::http {

// Reads one connection's requests into its exchange, and keeps their bodies within the budget.
class RequestReader {
 public:
  RequestReader(Exchange& exchange, Transport& transport, Pace& pace, ReplyWriter& writer,
                Shared& shared);

  // Both return false if the connection ends first, and throw an Error to refuse the request.
  Task<bool> read_header(RequestParser& parser);
  Task<bool> read_body(RequestParser& parser);

  // Whether all the body came with the header. It spares most requests a coroutine, and throws as
  // read_body() does.
  bool try_read_body(RequestParser& parser) { return parser.is_done() || parse_buffered(parser); }

  void release_body();

  // Makes the read under way throw, while the client can still be told why.
  void time_out();

 private:
  bool parse_buffered(RequestParser& parser);
  asio::mutable_buffer buffer_space(size_t wanted);
  asio::mutable_buffer body_space(size_t length);
  Task<> reserve_body();

  Exchange& exchange_;
  Transport& transport_;
  Pace& pace_;
  ReplyWriter& writer_;
  Shared& shared_;
  boost::beast::flat_buffer input_;
  bool has_overdraft_ = false;
  bool timed_out_ = false;
};

}  // namespace tablesalt::http
