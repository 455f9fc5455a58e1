#pragma once

#include <optional>
#include <utility>

#include "http/asio_types.h"

namespace tablesalt::http {

// Lets a coroutine wait for one piece of work on another thread, which may finish first.
class Signal {
 public:
  explicit Signal(Executor executor) : executor_(std::move(executor)) {}

  // From any thread. The signal and its owner may be gone as soon as this has posted.
  void notify();

  // The same, once this thread calls release_held_replies().
  void notify_later();

  // Whether it has been notified; if so there is no need to wait.
  bool take() { return std::exchange(notified_, false); }

  Task<> wait() {
    return asio::async_initiate<decltype(kAwait), void()>(
        [this](Waiter waiter) { waiter_.emplace(std::move(waiter)); }, kAwait);
  }

 private:
  friend void release_held_replies();
  using Waiter = asio::async_result<asio::use_awaitable_t<Executor>, void()>::handler_type;

  void resume();

  Executor executor_;
  bool notified_ = false;
  std::optional<Waiter> waiter_;
};

}  // namespace tablesalt::http
