#include "base/thread_pool.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <memory>
#include <utility>

namespace tablesalt {
namespace {

// The jobs of one for_each. A helper may start after all are done, so helpers share ownership.
class Jobs {
 public:
  Jobs(size_t count, const std::function<void(size_t)>& job) : count_(count), job_(job) {}

  void run_some() {
    std::unique_lock lock(mutex_);
    while (next_ < count_ && !failure_) {
      const size_t index = next_++;
      ++running_;
      lock.unlock();
      std::exception_ptr failure;
      try {
        job_(index);
      } catch (...) {
        failure = std::current_exception();
      }
      lock.lock();
      failure_ = failure_ ? failure_ : failure;
      --running_;
    }
    idle_.notify_all();
  }

  void finish() {
    run_some();
    std::unique_lock lock(mutex_);
    idle_.wait(lock, [&] { return running_ == 0; });
    count_ = 0;
    if (failure_) {
      std::rethrow_exception(std::exchange(failure_, nullptr));
    }
  }

 private:
  size_t count_;
  const std::function<void(size_t)>& job_;
  std::mutex mutex_;
  std::condition_variable idle_;
  size_t next_ = 0;
  size_t running_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

size_t usable_cores() {
  static const size_t cores = [] {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0
               ? static_cast<size_t>(CPU_COUNT(&allowed))
               : std::max<size_t>(std::thread::hardware_concurrency(), 1);
  }();
  return cores;
}

void name_thread(const std::string& name) { pthread_setname_np(pthread_self(), name.c_str()); }

void set_wakes_politely(bool politely) {
  thread_local bool current = false;
  if (std::exchange(current, politely) != politely) {
    const sched_param no_priority{};
    sched_setscheduler(0, politely ? SCHED_BATCH : SCHED_OTHER, &no_priority);
  }
}

bool sleep_unless_stopped(std::chrono::nanoseconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

ThreadPool::ThreadPool(const std::string& name, size_t threads) {
  for (size_t i = 0; i < threads; ++i) {
    threads_.emplace_back([this, name] {
      name_thread(name);
      work();
    });
  }
}

ThreadPool::~ThreadPool() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  wake_.notify_all();
}

// It notifies under the lock, since the pool may be destroyed as soon as the task has run.
void ThreadPool::post(std::function<void()> task) {
  const std::lock_guard lock(mutex_);
  tasks_.push_back(std::move(task));
  wake_.notify_one();
}

void ThreadPool::for_each(size_t count, size_t width, const std::function<void(size_t)>& job) {
  const auto jobs = std::make_shared<Jobs>(count, job);
  for (size_t i = 1; i < std::min(count, width); ++i) {
    post([jobs] { jobs->run_some(); });
  }
  jobs->finish();
}

void ThreadPool::work() {
  for (;;) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [&] { return stopping_ || !tasks_.empty(); });
    if (tasks_.empty()) {
      return;
    }
    const auto task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
  }
}

}  // namespace tablesalt
