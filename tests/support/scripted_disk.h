#pragma once

#include <pthread.h>

#include <array>
#include <functional>
#include <mutex>

#include "store/disk.h"

namespace tablesalt::testing {

// One call of a Disk.
struct Step {
  enum class Kind { write, rename, remove, sync, free_bytes };
  Kind kind;
  Path path;

  // Whether the store's thread of that name, "commit", "flush" or "compact", is taking the step.
  static bool is_on(std::string_view thread) {
    std::array<char, 16> name{};
    pthread_getname_np(pthread_self(), name.data(), name.size());
    return name.data() == thread;
  }
};

// A disk that asks a script before each step, and spares the time of real syncs.
class ScriptedDisk final : public Disk {
 public:
  // Returns 0, or the errno to fail with: a write then stops half way, and there are no free bytes.
  // It may block, and is called from several threads at once.
  using Script = std::function<int(const Step&)>;

  void follow(Script script) {
    const std::lock_guard lock(mutex_);
    script_ = std::move(script);
  }

  void write(const File& file, uint64_t offset, std::string_view bytes) override {
    const int error = ask({Step::Kind::write, file.path()});
    Disk::write(file, offset, error == 0 ? bytes : bytes.substr(0, bytes.size() / 2));
    fail_with(error, file.path());
  }

  void rename(const Path& from, const Path& to) override {
    fail_with(ask({Step::Kind::rename, from}), from);
    Disk::rename(from, to);
  }

  void remove(const Path& path) override {
    fail_with(ask({Step::Kind::remove, path}), path);
    Disk::remove(path);
  }

  uint64_t free_bytes(const Path& path) override {
    return ask({Step::Kind::free_bytes, path}) == 0 ? uint64_t{1} << 40 : 0;
  }

 private:
  int try_sync(const File& file, std::source_location /*caller*/) override {
    return ask({Step::Kind::sync, file.path()});
  }

  int ask(const Step& step) {
    std::unique_lock lock(mutex_);
    const Script script = script_;
    lock.unlock();
    return script ? script(step) : 0;
  }

  static void fail_with(int error, const Path& path) {
    if (error != 0) {
      throw file_error("change", path, error);
    }
  }

  std::mutex mutex_;
  Script script_;
};

}  // namespace tablesalt::testing
