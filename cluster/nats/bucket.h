#pragma once

#include <optional>
#include <string>

#include "base/time.h"
#include "cluster/nats/connection.h"

struct __kvStore;

namespace tablesalt::nats {

// The cluster's key-value store. Thread-safe.
class Bucket {
 public:
  struct Entry {
    std::string value;
    Nanos written = 0;  // by NATS's clock
  };

  // Makes it if it is missing.
  Bucket(const Connection& connection, const ClusterOptions& options);

  // It may be a moment out of date.
  std::optional<Entry> get(const std::string& key) const;

  void put(const std::string& key, std::string_view value) const;

  // Gives a key its first value. Returns the value that it then has, which may be another's.
  std::string claim(const std::string& key, std::string_view value) const;

 private:
  std::shared_ptr<__kvStore> store_;
};

}  // namespace tablesalt::nats
