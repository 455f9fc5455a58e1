#include "http/connection.h"

#include <spdlog/spdlog.h>

#include "http/gzip.h"

namespace tablesalt::http {
namespace {

using namespace std::chrono_literals;
using Status = boost::system::error_code;

constexpr size_t kHeaderReadBytes = 2 * KiB;
constexpr size_t kChunkReadBytes = 32 * KiB;
constexpr size_t kBodySlack = 512;       // lets a reader pad the body without moving it
constexpr size_t kFreeBytes = 16 * KiB;  // a body or a reply this small is outside the budgets
constexpr size_t kWorthGzipBytes = 1 * KiB;
constexpr auto kMemoryPatience = 10s;
constexpr auto kDrainTime = 5s;

// While memory or connections are scarce, a client must move this much in this time.
constexpr size_t kStrideBytes = 64 * KiB;
constexpr auto kStrideTime = 1s;

}  // namespace

Connection::Connection(Socket socket, NetworkThread& thread, Shared& shared)
    : Exchange(shared.parts.body_memory),
      transport_(std::move(socket), shared.tls()),
      thread_(thread),
      shared_(shared),
      input_(kMaxHeaderBytes + kChunkReadBytes),
      reply_memory_(shared.parts.reply_memory),
      signal_(thread.executor()) {}

Task<> Connection::run() {
  Status status;
  if (transport_.is_secure()) {
    enter(Phase::header);
    co_await transport_.greet(status);
  }
  if (!status) {
    co_await serve_requests();
  }
  if (!status && transport_.is_secure()) {
    enter(Phase::drain);
    co_await transport_.take_leave(status);
  }
}

Task<> Connection::serve_requests() {
  for (bool keep_alive = true; keep_alive;) {
    RequestParser parser(request, shared_.options.max_body);
    Intake intake = Intake::refused;
    try {
      intake = co_await read_request(parser);
    } catch (const std::exception&) {
      shared_.parts.handler.note_unread(*this, Error::current());
      response_ = error_response(Error::current());
    }
    arrival = Clock::now();
    if (intake == Intake::complete) {
      dispatch();
      if (!signal_.take()) {
        co_await signal_.wait();
      }
    }
    release_body();
    if (intake == Intake::closed) {
      co_return;
    }
    const bool all_read = intake == Intake::complete || parser.is_done();
    keep_alive = all_read && parser.keep_alive() && !shared_.stopping();
    const Framing framing = start_reply(parser, keep_alive);
    bool sent = true;
    if (response_.rest) {
      sent = co_await send_stream(framing);
    } else if (std::string_view body = response_.body.view(); !try_send(body)) {
      reply_memory_.resize(body.size() > kFreeBytes ? response_.body.size() : 0);
      sent = co_await send(body);
    }
    keep_alive = keep_alive && sent && framing != Framing::close;
    response_ = {};
    reply_memory_.resize(0);
    if (!all_read) {
      // Closing a socket with unread input resets it, and the client may then miss the refusal.
      enter(Phase::drain);
      co_await transport_.drain();
    }
  }
}

// Throws an Error to refuse the request.
Task<Connection::Intake> Connection::read_request(RequestParser& parser) {
  request.origin.reset();
  request.if_match.reset();
  request.target.clear();
  request.host.clear();
  request.authorization.clear();
  request.gzipped = request.snappy = request.accepts_gzip = false;
  route = 0;
  enter(Phase::idle);
  for (Status status; !parse_buffered(parser);) {
    if (phase_ == Phase::idle && (input_.size() > 0 || parser.got_some())) {
      enter(Phase::header);
    }
    input_.commit(co_await transport_.read_some(buffer_space(kHeaderReadBytes), status));
    if (timed_out_) {
      throw Error(Code::request_timeout, "the request's header came too slowly");
    }
    if (status) {
      co_return Intake::closed;
    }
  }
  if (auto refusal = shared_.parts.handler.screen(*this)) {
    response_ = std::move(*refusal);
    co_return Intake::refused;
  }
  if (!parser.is_done() && !parse_buffered(parser) && !co_await read_body(parser)) {
    co_return Intake::closed;
  }
  co_return Intake::complete;
}

// Returns whether that finished the header, or after it the body.
bool Connection::parse_buffered(RequestParser& parser) {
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

asio::mutable_buffer Connection::buffer_space(size_t wanted) {
  const size_t left = input_.max_size() - input_.size();
  if (left == 0) {
    throw Error(Code::headers_too_large, "a chunk's header or the trailer is too long");
  }
  return input_.prepare(std::min(std::max(wanted, input_.size()), left));
}

// A body of known length goes from the socket straight into its buffer, which grows as it comes.
Task<bool> Connection::read_body(RequestParser& parser) {
  if (parser.expects_continue()) {
    head_.append("HTTP/1.1 100 Continue\r\n\r\n");
    co_await send({});
  }
  enter(Phase::body);
  Bytes& body = request.body;
  const size_t length = parser.content_length().value_or(0);
  for (Status status; parser.chunked() ? !parser.is_done() : body.size() < length;) {
    size_t got = 0;
    if (parser.chunked()) {
      got = co_await transport_.read_some(buffer_space(kChunkReadBytes), status);
      input_.commit(got);
      parse_buffered(parser);
    } else {
      if (body.size() + kBodySlack >= body.capacity()) {
        body.reserve(std::min(length, std::max(8 * body.size(), kHeaderReadBytes)) + kBodySlack);
      }
      const size_t wanted = std::min(length, body.capacity() - kBodySlack) - body.size();
      got = co_await transport_.read_some(asio::buffer(body.room(wanted), wanted), status);
      body.truncate(body.size() + got);
    }
    if (timed_out_) {
      throw Error(Code::request_timeout, "the body came too slowly, and nothing of it was stored");
    }
    if (status) {
      co_return false;
    }
    note_progress(got);
    if (body.size() > kFreeBytes && !memory.try_resize(body.size())) {
      co_await reserve_body();
    }
  }
  co_return true;
}

// Bodies that each hold a part of the budget could wait on one another for ever. So one at a time
// may go past it.
Task<> Connection::reserve_body() {
  enter(Phase::server);
  for (Timer timer(thread_.executor()); !memory.try_resize(request.body.size());) {
    has_overdraft_ = has_overdraft_ || !shared_.overdraft_taken.exchange(true);
    if (has_overdraft_) {
      memory.resize(request.body.size());
      break;
    }
    if (thread_.now() > phase_start_ + kMemoryPatience) {
      throw Error(Code::overloaded, "too many large bodies are coming at once; send this again");
    }
    timer.expires_after(10ms);
    co_await timer.async_wait(kAwait);
  }
  enter(Phase::body);
}

void Connection::release_body() {
  if (request.body.capacity() > kHeaderReadBytes) {
    request.body = Bytes();
  }
  request.body.clear();
  if (input_.capacity() > 2 * kHeaderReadBytes) {
    input_.shrink_to_fit();
  }
  memory.resize(0);
  if (std::exchange(has_overdraft_, false)) {
    shared_.overdraft_taken = false;
  }
}

void Connection::dispatch() {
  enter(Phase::server);
  abandoned.store(false, std::memory_order_relaxed);
  try {
    shared_.parts.handler.handle(*this);
  } catch (const std::exception&) {
    respond(error_response(Error::current()));
  }
}

void Connection::respond(Response response) {
  response_ = std::move(response);
  signal_.notify();
}

void Connection::hold_reply(Response response) {
  response_ = std::move(response);
  signal_.notify_later();
}

Framing Connection::start_reply(const RequestParser& parser, bool keep_alive) {
  shared_.parts.handler.note_reply(*this, response_.status);
  if (request.accepts_gzip && (response_.rest || response_.body.size() >= kWorthGzipBytes)) {
    response_ = gzipped(std::move(response_));
  }
  const Framing framing = !response_.rest      ? Framing::length
                          : parser.is_http10() ? Framing::close
                                               : Framing::chunks;
  append_head(head_, response_, framing, keep_alive && framing != Framing::close);
  if (parser.is_head()) {
    response_ = {};
  }
  return framing;
}

// A worker makes each piece while the one before it is being sent.
Task<bool> Connection::send_stream(Framing framing) {
  Bytes piece = std::move(response_.body);
  Bytes next;
  bool more = true;
  std::optional<Error> failure;
  for (bool last = false; !last; std::swap(piece, next)) {
    last = !more;
    next.clear();
    reply_memory_.resize(piece.capacity() + next.capacity());
    if (!last) {
      shared_.parts.stream_workers.post([&] {
        try {
          more = response_.rest(next);
        } catch (const std::exception&) {
          failure = Error::current();
        }
        signal_.notify();
      });
    }
    if (framing == Framing::chunks && !piece.empty()) {
      head_.append(fmt::format("{:x}\r\n", piece.size()));
      piece.append("\r\n");
    }
    if (framing == Framing::chunks && last) {
      piece.append("0\r\n\r\n");
    }
    const bool sent = co_await send(piece.view());
    abandoned = abandoned || !sent;
    enter(Phase::server);
    if (!last && !signal_.take()) {
      co_await signal_.wait();
    }
    if (failure && failure->code() != Code::cancelled) {
      spdlog::warn("a reply was cut off: {}", failure->message());
    }
    if (failure || !sent) {
      abort();
      co_return false;
    }
  }
  co_return true;
}

// Sends as much of `head_` and then `body` as the socket takes at once. Returns whether that was
// all.
bool Connection::try_send(std::string_view& body) {
  note_sent(transport_.try_write({asio::buffer(head_.view()), asio::buffer(body)}), body);
  return head_.empty() && body.empty();
}

// Sends all of both.
Task<bool> Connection::send(std::string_view body) {
  enter(Phase::reply);
  Status status;
  while (!status && !(head_.empty() && body.empty())) {
    const Transport::Buffers buffers{asio::buffer(head_.view()), asio::buffer(body)};
    note_sent(co_await transport_.write_some(buffers, status), body);
  }
  co_return !status;
}

void Connection::note_sent(size_t bytes, std::string_view& body) {
  note_progress(bytes);
  if (bytes < head_.size()) {
    head_ = Bytes(head_.view().substr(bytes));
  } else {
    body.remove_prefix(bytes - head_.size());
    head_.clear();
  }
}

void Connection::enter(Phase phase) {
  phase_ = phase;
  phase_start_ = last_byte_ = last_stride_ = thread_.now();
  stride_bytes_ = 0;
}

void Connection::note_progress(size_t bytes) {
  last_byte_ = thread_.now();
  stride_bytes_ += bytes;
  if (stride_bytes_ >= kStrideBytes) {
    last_stride_ = last_byte_;
    stride_bytes_ = 0;
  }
}

bool Connection::is_overdue() const {
  const Clock::time_point now = thread_.now();
  const ServerOptions& options = shared_.options;
  const bool in_the_way = shared_.connections >= options.max_connections ||
                          (memory.bytes() > 0 && shared_.parts.body_memory.scarce()) ||
                          (reply_memory_.bytes() > 0 && shared_.parts.reply_memory.scarce());
  if (in_the_way && now > last_stride_ + kStrideTime) {
    return true;
  }
  switch (phase_) {
    case Phase::idle:
      return shared_.stopping() || now > phase_start_ + options.idle_timeout;
    case Phase::drain:
      return shared_.stopping() || now > phase_start_ + kDrainTime;
    default:
      return now > last_byte_ + options.request_timeout;
  }
}

void Connection::sweep() {
  if (thread_.now() > shared_.stop_deadline.load()) {
    abort();
  } else if (phase_ == Phase::server) {
    abandoned = abandoned || (thread_.now() > phase_start_ + 200ms && transport_.peer_hung_up());
  } else if (is_overdue()) {
    if (phase_ == Phase::reply) {
      abort();
    }
    timed_out_ = phase_ == Phase::header || phase_ == Phase::body;
    if (timed_out_) {
      transport_.cancel();  // so that it can still be told
    } else {
      transport_.close();
    }
  }
}

// Resets the connection, so that even a reply with no length does not look complete.
void Connection::abort() {
  abandoned = true;
  transport_.reset();
}

}  // namespace tablesalt::http
