#pragma once

#include <nats/nats.h>

#include <memory>

#include "base/error.h"

// How this folder holds the library's objects and reports its failures.
namespace tablesalt::nats {

// Owns one of the library's objects, which a call makes through `out()`.
template <typename T, void (*kDestroy)(T*)>
class Owned {
 public:
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { kDestroy(object_); }

  T** out() { return &object_; }
  T* get() const { return object_; }
  T* operator->() const { return object_; }
  std::shared_ptr<T> share() { return {std::exchange(object_, nullptr), kDestroy}; }

 private:
  T* object_ = nullptr;
};

// Throws an Error unless the calling thread's last call succeeded.
void check(natsStatus status, std::string_view action, Code code = Code::unavailable);

}  // namespace tablesalt::nats
