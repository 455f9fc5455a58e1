#include "http/signal.h"

#include <algorithm>
#include <vector>

#include "http/message.h"

namespace tablesalt::http {
namespace {

// The signals that this thread holds for one network thread.
struct Held {
  Executor executor;
  std::vector<Signal*> signals;
};

thread_local std::vector<Held> held;

}  // namespace

void Signal::notify() {
  if (executor_.running_in_this_thread() && !waiter_) {
    notified_ = true;
  } else {
    asio::post(Executor(executor_), [this] { resume(); });
  }
}

void Signal::notify_later() {
  const auto found = std::ranges::find(held, executor_, &Held::executor);
  (found != held.end() ? *found : held.emplace_back(Held{executor_})).signals.push_back(this);
}

void Signal::resume() {
  if (!waiter_) {
    notified_ = true;
    return;
  }
  Waiter waiter = std::move(*waiter_);
  waiter_.reset();
  waiter();
}

void release_held_replies() {
  for (Held& group : held) {
    asio::post(group.executor, [signals = std::move(group.signals)] {
      for (Signal* signal : signals) {
        signal->resume();
      }
    });
  }
  held.clear();
}

}  // namespace tablesalt::http
