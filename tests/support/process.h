#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/temp_dir.h"

namespace tablesalt::testing {

using Environment = std::map<std::string, std::string>;

// A child process whose standard output and error go to a log file. It is killed when this object
// is destroyed, and when the thread that started it ends, so that a crash leaves nothing running.
class Process {
 public:
  // Looks for `argv[0]` on the PATH. `environment` adds to or replaces the inherited variables.
  // A program that cannot be run exits with 127.
  explicit Process(std::vector<std::string> argv, const Environment& environment = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }
  bool running();

  // Does nothing once the process has been seen to end.
  void signal(int number) const;

  // Waits for the end. Returns the exit status, or 128 plus the signal that ended the process.
  int wait();

  // Polls until `ready` is true. Throws, with the log, if the process ends or two minutes pass.
  void wait_until(const std::function<bool()>& ready);

  // All that the process has written so far.
  std::string output() const;

 private:
  std::filesystem::path log_path() const { return log_folder_.path() / "log"; }
  void reap(int flags);

  TempDir log_folder_;
  std::string program_;
  pid_t pid_ = 0;
  std::optional<int> status_;
};

// Runs a program to its end, and gives what it printed. Throws, with that, unless it exits with 0.
std::string run_program(const std::vector<std::string>& argv);

}  // namespace tablesalt::testing
