#pragma once

#include <thread>

#include "base/thread_pool.h"
#include "store/contents.h"

namespace tablesalt {

// Writes each frozen memtable to runs, one a tablet, and tries again if that fails.
class Flusher {
 public:
  Flusher(const DataFolder& folder, Contents& contents);

 private:
  void run(const std::stop_token& stop);
  void flush(const Contents::State& state);

  const DataFolder& folder_;
  Contents& contents_;
  size_t width_;
  ThreadPool helpers_;
  std::jthread thread_;
};

}  // namespace tablesalt
