#include "bench/report/machine.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <thread>

#include "base/temp_dir.h"
#include "bench/load/descriptor.h"
#include "bench/load/usage.h"
#include "bench/report/samples.h"
#include "bench/require.h"

namespace tablesalt::bench {
namespace {

// Overwrites one page, as a commit log does in a segment that it reuses.
double median_sync_us(const std::filesystem::path& scratch) {
  constexpr int kSyncs = 101;
  TempDir folder(scratch);
  Descriptor file(::open((folder.path() / "page").c_str(), O_CREAT | O_WRONLY, 0600), "open");
  std::string page(4096, 'x');
  Samples times;
  for (int i = 0; i < kSyncs; ++i) {
    checked(::pwrite(file.get(), page.data(), page.size(), 0), "pwrite");
    Stopwatch watch;
    checked(::fdatasync(file.get()), "fdatasync");
    times.add(1000 * watch.ms());
  }
  return times.median();
}

}  // namespace

std::string describe_machine(const std::filesystem::path& scratch) {
  struct statfs disk{};
  checked(::statfs(scratch.c_str(), &disk), scratch.c_str());
  require(disk.f_type != TMPFS_MAGIC, "{} is held in memory; give --scratch a folder on a disk",
          scratch.string());
  return fmt::format("{} cores ({}), shared by the servers and the load. `fdatasync` takes {} µs.",
                     std::thread::hardware_concurrency(),
                     proc_field("/proc/cpuinfo", "model name").value_or("unknown model"),
                     figure(median_sync_us(scratch)));
}

}  // namespace tablesalt::bench
