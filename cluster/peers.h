#pragma once

#include <map>
#include <mutex>

#include "base/bytes.h"
#include "http/client.h"

namespace tablesalt {

// Connections to other nodes. They all have the same admin token, and show it to one another.
// Thread-safe.
class Peers {
 public:
  Peers(std::string admin_token, std::string ca_file)
      : admin_token_(std::move(admin_token)), ca_file_(std::move(ca_file)) {}

  http::Client connect(const std::string& url, std::chrono::milliseconds timeout) const;

  // The body of a 200. Throws Error(unavailable) for anything else.
  std::string post(const std::string& url, std::string_view target, std::string_view body,
                   std::chrono::milliseconds timeout);

 private:
  std::string admin_token_;
  std::string ca_file_;
  std::mutex mutex_;
  std::multimap<std::string, http::Client> idle_;  // by URL
};

}  // namespace tablesalt
