#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

// What a process takes of the machine, as the kernel counts it.
namespace tablesalt::bench {

// The first value of that name in a file of `name: value` lines.
std::optional<std::string> proc_field(const std::string& file, std::string_view name);

// User and system time of all its threads.
double cpu_seconds(pid_t pid);

size_t open_files(pid_t pid);

// What `du` gives, without the folder of that name in it.
size_t folder_bytes(const std::filesystem::path& folder, std::string_view left_out = {});

// Returns once the process has used next to no CPU for a moment, or after a minute.
void wait_until_idle(pid_t pid);

// Samples the process's own memory (RssAnon, so no mapped files) every 10 ms while it lives.
class MemoryWatch {
 public:
  explicit MemoryWatch(pid_t pid);

  double peak_mb() const { return peak_mb_; }

 private:
  std::atomic<double> peak_mb_;
  std::jthread sampler_;
};

}  // namespace tablesalt::bench
