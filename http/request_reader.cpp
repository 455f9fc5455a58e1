#include "http/request_reader.h"

namespace tablesalt::http {
namespace {

using namespace std::chrono_literals;

constexpr size_t kHeaderReadBytes = 2 * KiB;
constexpr size_t kChunkReadBytes = 32 * KiB;
constexpr size_t kBodySlack = 512;  // lets a reader pad the body without moving it
constexpr auto kMemoryPatience = 10s;

}  // namespace

RequestReader::RequestReader(Exchange& exchange, Transport& transport, Pace& pace,
                             ReplyWriter& writer, Shared& shared)
    : exchange_(exchange),
      transport_(transport),
      pace_(pace),
      writer_(writer),
      shared_(shared),
      input_(kMaxHeaderBytes + kChunkReadBytes) {}

Task<bool> RequestReader::read_header(RequestParser& parser) {
  pace_.enter(Phase::idle);
  for (Transport::Status status; !parse_buffered(parser);) {
    if (pace_.phase() == Phase::idle && (input_.size() > 0 || parser.got_some())) {
      pace_.enter(Phase::header);
    }
    input_.commit(co_await transport_.read_some(buffer_space(kHeaderReadBytes), status));
    if (timed_out_) {
      throw Error(Code::request_timeout, "the request's header came too slowly");
    }
    if (status) {
      co_return false;
    }
  }
  co_return true;
}

Task<bool> RequestReader::read_body(RequestParser& parser) {
  if (parser.expects_continue()) {
    co_await writer_.send_continue();
  }
  pace_.enter(Phase::body);
  Bytes& body = exchange_.request.body;
  const size_t length = parser.content_length().value_or(0);
  for (Transport::Status status; parser.chunked() ? !parser.is_done() : body.size() < length;) {
    size_t got = 0;
    if (parser.chunked()) {
      got = co_await transport_.read_some(buffer_space(kChunkReadBytes), status);
      input_.commit(got);
      parse_buffered(parser);
    } else {
      got = co_await transport_.read_some(body_space(length), status);
      body.truncate(body.size() + got);
    }
    if (timed_out_) {
      throw Error(Code::request_timeout, "the body came too slowly, and nothing of it was stored");
    }
    if (status) {
      co_return false;
    }
    pace_.note_progress(got);
    if (body.size() > kFreeBytes && !exchange_.memory.try_resize(body.size())) {
      co_await reserve_body();
    }
  }
  co_return true;
}

// Returns whether that finished the header, or after it the body.
bool RequestReader::parse_buffered(RequestParser& parser) {
  const bool in_body = parser.is_header_done();
  while (input_.size() > 0) {
    const std::string_view bytes(static_cast<const char*>(input_.data().data()), input_.size());
    // Some clients send a line end after a body that they did not count.
    const size_t taken =
        !parser.got_some() && (bytes[0] == '\r' || bytes[0] == '\n') ? 1 : parser.take(bytes);
    input_.consume(taken);
    if (in_body ? parser.is_done() : parser.is_header_done()) {
      return true;
    }
    if (taken == 0) {
      break;
    }
  }
  return false;
}

asio::mutable_buffer RequestReader::buffer_space(size_t wanted) {
  const size_t left = input_.max_size() - input_.size();
  if (left == 0) {
    throw Error(Code::headers_too_large, "a chunk's header or the trailer is too long");
  }
  return input_.prepare(std::min(std::max(wanted, input_.size()), left));
}

// A body of known length goes from the socket straight into its buffer, which grows as it comes.
asio::mutable_buffer RequestReader::body_space(size_t length) {
  Bytes& body = exchange_.request.body;
  if (body.size() + kBodySlack >= body.capacity()) {
    body.reserve(std::min(length, std::max(8 * body.size(), kHeaderReadBytes)) + kBodySlack);
  }
  const size_t wanted = std::min(length, body.capacity() - kBodySlack) - body.size();
  return asio::buffer(body.room(wanted), wanted);
}

// Bodies that each hold a part of the budget could wait on one another for ever. So one at a time
// may go past it.
Task<> RequestReader::reserve_body() {
  pace_.enter(Phase::server);
  const size_t bytes = exchange_.request.body.size();
  for (Timer timer(transport_.executor()); !exchange_.memory.try_resize(bytes);) {
    has_overdraft_ = has_overdraft_ || !shared_.overdraft_taken.exchange(true);
    if (has_overdraft_) {
      exchange_.memory.resize(bytes);
      break;
    }
    if (pace_.time_in_phase() > kMemoryPatience) {
      throw Error(Code::overloaded, "too many large bodies are coming at once; send this again");
    }
    timer.expires_after(10ms);
    co_await timer.async_wait(kAwait);
  }
  pace_.enter(Phase::body);
}

void RequestReader::release_body() {
  Bytes& body = exchange_.request.body;
  if (body.capacity() > kHeaderReadBytes) {
    body = Bytes();
  }
  body.clear();
  if (input_.capacity() > 2 * kHeaderReadBytes) {
    input_.shrink_to_fit();
  }
  exchange_.memory.resize(0);
  if (std::exchange(has_overdraft_, false)) {
    shared_.overdraft_taken = false;
  }
}

void RequestReader::time_out() {
  timed_out_ = true;
  transport_.cancel();
}

}  // namespace tablesalt::http
