#pragma once

#include "http/pace.h"
#include "http/request_parser.h"
#include "http/signal.h"
#include "http/transport.h"

namespace tablesalt::http {

// Sends one connection's replies, and counts their memory while they wait for the client.
class ReplyWriter {
 public:
  // `signal` is the connection's, which waits for nothing else while a reply is sent.
  ReplyWriter(Exchange& exchange, Transport& transport, Pace& pace, Signal& signal,
              const ServerParts& parts);

  // Asks the client for the body that it has announced.
  Task<bool> send_continue();

  // Takes the reply to the parser's request. Returns whether the connection can outlast it.
  bool start(Response&& response, const RequestParser& parser, bool keep_alive);

  // Sends what the socket takes at once, and returns whether that was the whole reply. It spares
  // most replies a coroutine.
  bool try_finish();

  // Sends the rest. Returns false if the reply was cut off.
  Task<bool> finish();

  bool holds_memory() const { return memory_.bytes() > 0; }

 private:
  // How the client learns where a reply's body ends.
  enum class Framing { length, chunks, close };

  void append_head(bool keep_alive);
  Task<bool> send_stream();
  void make_piece(Bytes& piece, bool& more, std::optional<Error>& failure);
  void frame(Bytes& piece, bool last);
  Task<bool> send(std::string_view body);
  void note_sent(size_t bytes, std::string_view& body);

  Exchange& exchange_;
  Transport& transport_;
  Pace& pace_;
  Signal& signal_;
  ThreadPool& workers_;
  Reservation memory_;
  Response response_;
  Framing framing_ = Framing::length;
  bool compressed_ = false;
  Bytes head_;               // goes out before the next piece of a body
  std::string_view unsent_;  // of response_.body
};

}  // namespace tablesalt::http
