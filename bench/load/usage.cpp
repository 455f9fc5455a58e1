#include "bench/load/usage.h"

#include <sys/stat.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <fstream>

#include "bench/report/samples.h"
#include "bench/require.h"

namespace tablesalt::bench {
namespace {

using namespace std::chrono_literals;

double own_memory_mb(pid_t pid) {
  std::string kib = proc_field(fmt::format("/proc/{}/status", pid), "RssAnon").value_or("0");
  return std::stod(kib) * 1024 / 1e6;
}

size_t allocated_bytes(const std::filesystem::path& path) {
  struct stat status{};
  require(::lstat(path.c_str(), &status) == 0, "cannot stat {}", path.string());
  return status.st_blocks * S_BLKSIZE;
}

}  // namespace

std::optional<std::string> proc_field(const std::string& file, std::string_view name) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(name)) {
      return line.substr(line.find_first_not_of(" \t:", name.size()));
    }
  }
  return std::nullopt;
}

double cpu_seconds(pid_t pid) {
  clockid_t clock = 0;
  timespec used{};
  require(::clock_getcpuclockid(pid, &clock) == 0 && ::clock_gettime(clock, &used) == 0,
          "cannot read the CPU time of process {}", pid);
  return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

size_t open_files(pid_t pid) {
  return std::ranges::distance(
      std::filesystem::directory_iterator(fmt::format("/proc/{}/fd", pid)));
}

size_t folder_bytes(const std::filesystem::path& folder, std::string_view left_out) {
  size_t bytes = allocated_bytes(folder);
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (*entry.path().lexically_relative(folder).begin() != left_out) {
      bytes += allocated_bytes(entry.path());
    }
  }
  return bytes;
}

void wait_until_idle(pid_t pid) {
  constexpr double kIdleCpuSeconds = 0.04;  // Leaves room for a crowd of slow senders.
  for (Stopwatch waited; waited.seconds() < 60;) {
    double before = cpu_seconds(pid);
    std::this_thread::sleep_for(200ms);
    if (cpu_seconds(pid) - before < kIdleCpuSeconds) {
      return;
    }
  }
}

MemoryWatch::MemoryWatch(pid_t pid)
    : peak_mb_(own_memory_mb(pid)), sampler_([this, pid](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
          std::this_thread::sleep_for(10ms);
          peak_mb_ = std::max<double>(peak_mb_, own_memory_mb(pid));
        }
      }) {}

}  // namespace tablesalt::bench
