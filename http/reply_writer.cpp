#include "http/reply_writer.h"

#include <boost/beast/http/status.hpp>
#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "http/gzip.h"

namespace tablesalt::http {
namespace {

constexpr size_t kWorthGzipBytes = 1 * KiB;

}  // namespace

ReplyWriter::ReplyWriter(Exchange& exchange, Transport& transport, Pace& pace, Signal& signal,
                         const ServerParts& parts)
    : exchange_(exchange),
      transport_(transport),
      pace_(pace),
      signal_(signal),
      workers_(parts.stream_workers),
      memory_(parts.reply_memory) {}

Task<bool> ReplyWriter::send_continue() {
  head_.append("HTTP/1.1 100 Continue\r\n\r\n");
  return send({});
}

bool ReplyWriter::start(Response&& response, const RequestParser& parser, bool keep_alive) {
  response_ = std::move(response);
  compressed_ = exchange_.request.accepts_gzip &&
                (response_.rest || response_.body.size() >= kWorthGzipBytes);
  if (compressed_) {
    response_ = gzipped(std::move(response_));
  }
  framing_ = !response_.rest      ? Framing::length
             : parser.is_http10() ? Framing::close
                                  : Framing::chunks;
  keep_alive = keep_alive && framing_ != Framing::close;
  append_head(keep_alive);
  if (parser.is_head()) {
    response_ = {};
  }
  unsent_ = response_.body.view();
  return keep_alive;
}

// Beast's serializer would cost as much as all the rest of a small request.
void ReplyWriter::append_head(bool keep_alive) {
  const auto append_number = [&](size_t number) {
    const fmt::format_int digits(number);
    head_.append({digits.data(), digits.size()});
  };
  head_.append("HTTP/1.1 ");
  append_number(response_.status);
  head_.put(' ');
  head_.append(obsolete_reason(static_cast<boost::beast::http::status>(response_.status)));
  head_.append("\r\nContent-Type: ");
  head_.append(response_.content_type);
  head_.append("\r\nX-Content-Type-Options: nosniff\r\n");
  head_.append(response_.headers);
  if (framing_ == Framing::length) {
    head_.append("Content-Length: ");
    append_number(response_.body.size());
    head_.append("\r\n");
  } else if (framing_ == Framing::chunks) {
    head_.append("Transfer-Encoding: chunked\r\n");
  }
  head_.append(keep_alive ? "Connection: keep-alive\r\n\r\n" : "Connection: close\r\n\r\n");
}

bool ReplyWriter::try_finish() {
  if (response_.rest) {
    return false;
  }
  note_sent(transport_.try_write({asio::buffer(head_.view()), asio::buffer(unsent_)}), unsent_);
  if (!head_.empty() || !unsent_.empty()) {
    return false;
  }
  response_.body = Bytes();
  return true;
}

Task<bool> ReplyWriter::finish() {
  bool sent = false;
  if (response_.rest) {
    sent = co_await send_stream();
  } else {
    memory_.resize(unsent_.size() > kFreeBytes ? response_.body.size() : 0);
    sent = co_await send(unsent_);
  }
  response_ = {};
  memory_.resize(0);
  co_return sent;
}

// A worker makes each piece while the one before it is being sent.
Task<bool> ReplyWriter::send_stream() {
  Bytes piece = std::move(response_.body);
  Bytes next;
  bool more = true;
  std::optional<Error> failure;
  for (bool last = false; !last; std::swap(piece, next)) {
    last = !more;
    next.clear();
    memory_.resize(piece.capacity() + next.capacity() + (compressed_ ? kCompressorBytes : 0));
    if (!last) {
      workers_.post([&] { make_piece(next, more, failure); });
    }
    frame(piece, last);
    const bool sent = co_await send(piece.view());
    exchange_.abandoned = exchange_.abandoned || !sent;
    pace_.enter(Phase::server);
    if (!last && !signal_.take()) {
      co_await signal_.wait();
    }
    if (failure && failure->code() != Code::cancelled) {
      spdlog::warn("a reply was cut off: {}", failure->message());
    }
    if (failure || !sent) {
      transport_.reset();  // so that even a reply with no length does not look complete
      co_return false;
    }
  }
  co_return true;
}

// On a worker's thread.
void ReplyWriter::make_piece(Bytes& piece, bool& more, std::optional<Error>& failure) {
  try {
    more = response_.rest(piece);
  } catch (const std::exception&) {
    failure = Error::current();
  }
  signal_.notify();
}

void ReplyWriter::frame(Bytes& piece, bool last) {
  if (framing_ != Framing::chunks) {
    return;
  }
  if (!piece.empty()) {
    head_.append(fmt::format("{:x}\r\n", piece.size()));
    piece.append("\r\n");
  }
  if (last) {
    piece.append("0\r\n\r\n");
  }
}

// Sends all of `head_`, and then of `body`.
Task<bool> ReplyWriter::send(std::string_view body) {
  pace_.enter(Phase::reply);
  Transport::Status status;
  while (!status && !(head_.empty() && body.empty())) {
    const Transport::Buffers buffers{asio::buffer(head_.view()), asio::buffer(body)};
    note_sent(co_await transport_.write_some(buffers, status), body);
  }
  co_return !status;
}

void ReplyWriter::note_sent(size_t bytes, std::string_view& body) {
  pace_.note_progress(bytes);
  if (bytes < head_.size()) {
    head_ = Bytes(head_.view().substr(bytes));
  } else {
    body.remove_prefix(bytes - head_.size());
    head_.clear();
  }
}

}  // namespace tablesalt::http
