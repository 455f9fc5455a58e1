#include "http/connection.h"

namespace tablesalt::http {
namespace {

using namespace std::chrono_literals;

constexpr auto kDrainTime = 5s;
constexpr auto kLongWork = 200ms;  // from then on it is worth a system call to notice a hang-up

}  // namespace

Connection::Connection(Socket socket, NetworkThread& thread, Shared& shared)
    : Exchange(shared.parts.body_memory),
      thread_(thread),
      shared_(shared),
      transport_(std::move(socket), shared.tls()),
      pace_(thread),
      signal_(thread.executor()),
      writer_(*this, transport_, pace_, signal_, shared.parts),
      reader_(*this, transport_, pace_, writer_, shared) {}

Task<> Connection::run() {
  Transport::Status status;
  if (transport_.is_secure()) {
    pace_.enter(Phase::header);
    co_await transport_.greet(status);
  }
  if (!status) {
    co_await serve_requests();
  }
  if (!status && transport_.is_secure()) {
    pace_.enter(Phase::drain);
    co_await transport_.take_leave(status);
  }
}

// The usual request passes through one coroutine besides this, because each costs an allocation.
Task<> Connection::serve_requests() {
  for (bool open = true; open;) {
    RequestParser parser(request, shared_.options.max_body);
    route = 0;
    bool admitted = false;
    try {
      open = co_await reader_.read_header(parser);
      admitted = open && admit();
      if (admitted && !reader_.try_read_body(parser)) {
        admitted = open = co_await reader_.read_body(parser);
      }
    } catch (const std::exception&) {
      admitted = false;
      shared_.parts.handler.note_unread(*this, Error::current());
      response_ = error_response(Error::current());
    }
    arrival = Clock::now();
    if (admitted) {
      dispatch();
      if (!signal_.take()) {
        co_await signal_.wait();
      }
    }
    reader_.release_body();
    if (!open) {
      co_return;
    }
    const bool all_read = admitted || parser.is_done();
    open = start_reply(parser, all_read);
    if (!writer_.try_finish()) {
      const bool sent = co_await writer_.finish();
      open = open && sent;
    }
    if (!all_read) {
      // Closing a socket with unread input resets it, and the client may then miss the refusal.
      pace_.enter(Phase::drain);
      co_await transport_.drain();
    }
  }
}

// Returns whether the handler wants the request. If not, its refusal is the reply.
bool Connection::admit() {
  auto refusal = shared_.parts.handler.screen(*this);
  if (refusal) {
    response_ = std::move(*refusal);
  }
  return !refusal;
}

void Connection::dispatch() {
  pace_.enter(Phase::server);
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

// Returns whether another request may follow.
bool Connection::start_reply(const RequestParser& parser, bool all_read) {
  shared_.parts.handler.note_reply(*this, response_.status);
  return writer_.start(std::move(response_), parser,
                       all_read && parser.keep_alive() && !shared_.stopping());
}

void Connection::sweep() {
  const Phase phase = pace_.phase();
  if (thread_.now() > shared_.stop_deadline.load()) {
    abort();
  } else if (phase == Phase::server) {
    abandoned = abandoned || (pace_.time_in_phase() > kLongWork && transport_.peer_hung_up());
  } else if (is_overdue()) {
    if (phase == Phase::header || phase == Phase::body) {
      reader_.time_out();
    } else if (phase == Phase::reply) {
      abort();
    } else {
      transport_.close();
    }
  }
}

bool Connection::is_overdue() const {
  const ServerOptions& options = shared_.options;
  const bool in_the_way = shared_.connections >= options.max_connections ||
                          (memory.bytes() > 0 && shared_.parts.body_memory.scarce()) ||
                          (writer_.holds_memory() && shared_.parts.reply_memory.scarce());
  if (in_the_way && pace_.is_crawling()) {
    return true;
  }
  switch (pace_.phase()) {
    case Phase::idle:
      return shared_.stopping() || pace_.time_in_phase() > options.idle_timeout;
    case Phase::drain:
      return shared_.stopping() || pace_.time_in_phase() > kDrainTime;
    default:
      return pace_.silence() > options.request_timeout;
  }
}

void Connection::abort() {
  abandoned = true;
  transport_.reset();
}

}  // namespace tablesalt::http
