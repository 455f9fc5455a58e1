#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/temp_dir.h"
#include "bench/answer/answer.h"
#include "bench/answer/query.h"
#include "bench/load/usage.h"
#include "bench/workload/workload.h"
#include "http/client.h"
#include "tests/support/certificate.h"

namespace tablesalt::bench {

// A server under test, on loopback, with a data folder that lasts as long as this object. It runs
// from construction on. Every method throws if the server fails or answers wrongly.
class Server {
 public:
  virtual ~Server() = default;

  virtual std::string_view name() const = 0;
  virtual pid_t pid() const = 0;
  virtual uint16_t port() const = 0;

  // Starts it again on the same folder, and returns when it is ready.
  virtual void start() = 0;
  // Stops it cleanly.
  virtual void stop() = 0;

  virtual std::string write_target() const = 0;
  virtual void check_written(const http::Reply& reply, size_t events) const = 0;
  // Returns once all that was written can be queried.
  virtual void make_visible() = 0;
  virtual void compact() = 0;

  virtual std::string query_target(const Query& query) const = 0;
  virtual void check_answer(const Query& query, std::string_view body,
                            const Answer& expected) const = 0;
  // Counts by reading back: the values of one field, or of all if `field` is empty, before `end`.
  virtual void check_count(size_t expected, std::string_view field, Time end) const = 0;

  // A client with a new connection.
  virtual http::Client client() const;
  std::string url() const;
  const std::filesystem::path& data() const { return data_.path(); }

  // The body of the reply, which must be a 200.
  std::string get(std::string_view target) const;

  // The sum of the series on /metrics that have this name, whatever their labels.
  double metric(std::string_view metric_name) const;

  // What `du` gives for the data folder, without `cache_folder()`. The server must be stopped.
  size_t disk_bytes() const { return folder_bytes(data(), cache_folder()); }

 protected:
  explicit Server(const std::filesystem::path& scratch, bool tls = false);

  // The name of a folder in the data folder that holds no data, if there is one.
  virtual std::string_view cache_folder() const { return {}; }

  // Present if it speaks TLS.
  const std::optional<testing::Certificate>& certificate() const { return certificate_; }

  void require_status(const http::Reply& reply, int status, std::string_view target) const;

 private:
  TempDir data_;
  TempDir certificate_folder_;
  std::optional<testing::Certificate> certificate_;
};

// Percent-encodes the value of a query parameter.
std::string escape(std::string_view value);

// Adds a query parameter unless its value is empty.
void add_parameter(std::string& target, std::string_view name, std::string_view value);

}  // namespace tablesalt::bench
