#pragma once

#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace tablesalt::bench {

// Returns the result of a system call, or throws if it is negative.
template <typename Result>
Result checked(Result result, const char* call) {
  if (result < 0) {
    throw std::system_error(errno, std::generic_category(), call);
  }
  return result;
}

// Owns the file descriptor that a system call returned.
class Descriptor {
 public:
  Descriptor(int result, const char* call) : number_(checked(result, call)) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor() {
    if (number_ >= 0) {
      ::close(number_);
    }
  }

  int get() const { return number_; }

 private:
  int number_;
};

}  // namespace tablesalt::bench
