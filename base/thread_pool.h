#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace tablesalt {

// The cores that this process may use.
size_t usable_cores();

// Names the calling thread for `top` and profilers, in 15 bytes at most.
void name_thread(const std::string& name);

// Whether the calling thread, when it wakes, waits for its turn rather than preempt another.
void set_wakes_politely(bool politely);

// Returns whether it slept the whole time.
bool sleep_unless_stopped(std::chrono::nanoseconds time, const std::stop_token& stop);

// Threads for work that must stay off the network threads. Thread-safe.
class ThreadPool {
 public:
  ThreadPool(const std::string& name, size_t threads);
  ~ThreadPool();  // finishes what was posted

  // `task` must not throw.
  void post(std::function<void()> task);

  // Calls job(0) … job(count - 1) on the calling thread and on as many of the pool's as are free,
  // up to `width` at once. Rethrows the first exception. Safe to call from one of the pool's tasks.
  void for_each(size_t count, size_t width, const std::function<void(size_t)>& job);

 private:
  void work();

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> tasks_;
  bool stopping_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace tablesalt
