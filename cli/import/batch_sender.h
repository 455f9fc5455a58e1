#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "http/client.h"

namespace tablesalt {

// Events as JSON Lines, and the line of its file that each came from.
struct EventBatch {
  Bytes body;
  std::vector<size_t> lines;
};

struct Delivery {
  struct Refused {
    size_t line = 0;
    std::string cause;
  };

  size_t stored = 0;
  std::vector<Refused> refused;
};

// Posts batches to a server. Every event has its time and seq, so sending one again is safe. For
// one thread at a time.
class BatchSender {
 public:
  // `on_retry` is told why, when the server first fails to take a request.
  BatchSender(const std::string& url, const std::string& ca_file, const std::string& token,
              std::function<void(std::string_view)> on_retry);

  // Waits out an overloaded, full or absent server for a while. Throws an Error after that, and for
  // a reply that no other batch would escape, such as a 401.
  Delivery send(const EventBatch& batch);

 private:
  void send(std::string_view body, std::span<const size_t> lines, Delivery& delivery);
  http::Reply post_with_retries(std::string_view body);

  http::Client client_;
  std::function<void(std::string_view)> on_retry_;
  bool ever_answered_ = false;
};

}  // namespace tablesalt
