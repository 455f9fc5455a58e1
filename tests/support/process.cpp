#include "tests/support/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <system_error>
#include <thread>

namespace tablesalt::testing {
namespace {

using namespace std::chrono_literals;

constexpr int kCannotRun = 127;

std::vector<std::string> inherited_with(const Environment& extra) {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    std::string variable = *entry;
    if (!extra.contains(variable.substr(0, variable.find('=')))) {
      variables.push_back(std::move(variable));
    }
  }
  for (const auto& [name, value] : extra) {
    variables.emplace_back(name).append("=").append(value);
  }
  return variables;
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (size_t i = 0; i < strings.size(); ++i) {
    pointers[i] = strings[i].data();
  }
  return pointers;
}

// Runs in the child, which shares the parent's memory: it may make system calls and nothing else.
[[noreturn]] void become(char* const* argv, char* const* variables, const char* log, pid_t parent) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() == parent) {
    ::dup2(::open("/dev/null", O_RDONLY), STDIN_FILENO);
    ::dup2(::open(log, O_WRONLY | O_CREAT | O_APPEND, 0600), STDOUT_FILENO);
    ::dup2(STDOUT_FILENO, STDERR_FILENO);
    ::closefrom(STDERR_FILENO + 1);
    ::execvpe(argv[0], argv, variables);
  }
  ::_exit(kCannotRun);
}

// posix_spawn cannot set the signal for the parent's death, and fork takes time in proportion to
// the parent's memory, which would count towards a server's measured start.
pid_t spawn(char* const* argv, char* const* variables, const char* log) {
  pid_t parent = ::getpid();
  pid_t child = ::vfork();  // NOLINT(bugprone-unsafe-functions)
  if (child == 0) {
    become(argv, variables, log, parent);
  }
  if (child < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  }
  return child;
}

std::runtime_error exit_error(const std::string& program, Process& ended) {
  const std::string status = std::to_string(ended.wait());
  return std::runtime_error(program + " exited with status " + status + ":\n" + ended.output());
}

}  // namespace

Process::Process(std::vector<std::string> argv, const Environment& environment)
    : program_(argv.at(0)) {
  std::vector<std::string> variables = inherited_with(environment);
  pid_ = spawn(null_terminated(argv).data(), null_terminated(variables).data(), log_path().c_str());
}

Process::~Process() {
  signal(SIGKILL);
  wait();
}

bool Process::running() {
  reap(WNOHANG);
  return !status_;
}

void Process::signal(int number) const {
  if (!status_) {
    ::kill(pid_, number);
  }
}

int Process::wait() {
  do {
    reap(0);
  } while (!status_ && errno == EINTR);
  return status_.value_or(kCannotRun);
}

void Process::wait_until(const std::function<bool()>& ready) {
  auto deadline = std::chrono::steady_clock::now() + 2min;
  while (!ready()) {
    if (!running()) {
      throw exit_error(program_, *this);
    }
    if (std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error("gave up waiting for " + program_ + ":\n" + output());
    }
    std::this_thread::sleep_for(2ms);
  }
}

std::string Process::output() const {
  std::ostringstream text;
  text << std::ifstream(log_path()).rdbuf();
  return text.str();
}

void Process::reap(int flags) {
  int status = 0;
  if (!status_ && ::waitpid(pid_, &status, flags) == pid_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
}

std::string run_program(const std::vector<std::string>& argv) {
  Process process(argv);
  if (process.wait() != 0) {
    throw exit_error(argv.front(), process);
  }
  return process.output();
}

}  // namespace tablesalt::testing
