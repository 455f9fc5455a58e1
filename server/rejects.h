#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <string>

#include "base/bytes.h"
#include "base/error.h"
#include "base/time.h"

namespace tablesalt {

// An event, or a whole body, that a write refused.
struct Reject {
  Nanos time;
  std::string sender;
  Error cause;
  std::optional<size_t> index;  // of the event in its body; none for a whole body
  std::string text;             // its first bytes
};

// The latest rejects, kept in memory because nobody reads the replies that a device gets. Nothing
// of a request's headers or target may go in, since those can hold keys. Thread-safe.
class Rejects {
 public:
  void add(Reject reject);

  // The reply to GET /v1/rejects, newest first.
  Bytes json() const;

 private:
  static constexpr size_t kKept = 100;

  mutable std::mutex mutex_;
  std::deque<Reject> latest_;
};

}  // namespace tablesalt
