#pragma once

#include <boost/asio/awaitable.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>

#include <atomic>
#include <list>
#include <optional>
#include <thread>

#include "http/server.h"

namespace tablesalt::http {

namespace asio = boost::asio;

// Concrete types throughout: Asio's type-erased executor costs more than a small request does.
using Executor = asio::io_context::executor_type;
using Socket = asio::basic_stream_socket<asio::ip::tcp, Executor>;
using Timer = asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, Executor>;
template <typename T = void>
using Task = asio::awaitable<T, Executor>;
constexpr asio::use_awaitable_t<Executor> kAwait;

// What all of a server's threads share.
struct Shared {
  ServerOptions options;
  ServerParts parts;
  std::atomic<size_t> connections = 0;
  std::atomic<bool> overdraft_taken = false;  // see Connection::reserve_body
  std::atomic<Clock::time_point> stop_deadline = Clock::time_point::max();

  bool stopping() const { return stop_deadline.load() != Clock::time_point::max(); }
};

class Connection;

// A thread with its own event loop and connections. One timer serves all their timeouts.
class NetworkThread {
 public:
  explicit NetworkThread(Shared& shared);
  ~NetworkThread();  // the server must be stopping; returns when every connection has ended

  Executor executor() { return context_.get_executor(); }

  // Takes a socket that was made with this thread's executor. Thread-safe.
  void adopt(Socket socket);

  // The time of the last sweep, which is precise enough for timeouts and costs nothing to read.
  Clock::time_point now() const { return now_; }

 private:
  void run();
  Task<> serve(Socket socket);
  Task<> sweep();

  Shared& shared_;
  asio::io_context context_{1};
  Timer timer_{executor()};
  std::list<Connection*> connections_;
  Clock::time_point now_ = Clock::now();
  std::jthread thread_;
};

// Lets a coroutine wait for one piece of work on another thread, which may finish first.
class Signal {
 public:
  explicit Signal(Executor executor) : executor_(std::move(executor)) {}

  // From any thread. The signal and its owner may be gone as soon as this has posted.
  void notify() {
    if (executor_.running_in_this_thread() && !waiter_) {
      notified_ = true;
      return;
    }
    asio::post(Executor(executor_), [this] {
      if (waiter_) {
        Waiter waiter = std::move(*waiter_);
        waiter_.reset();
        waiter();
      } else {
        notified_ = true;
      }
    });
  }

  // Whether it has been notified; if so there is no need to wait.
  bool take() { return std::exchange(notified_, false); }

  Task<> wait() {
    return asio::async_initiate<decltype(kAwait), void()>(
        [this](Waiter waiter) { waiter_.emplace(std::move(waiter)); }, kAwait);
  }

 private:
  using Waiter = asio::async_result<asio::use_awaitable_t<Executor>, void()>::handler_type;

  Executor executor_;
  bool notified_ = false;
  std::optional<Waiter> waiter_;
};

}  // namespace tablesalt::http
