#pragma once

#include <memory>

#include "bench/options.h"
#include "bench/server/server.h"
#include "tests/support/process.h"

namespace tablesalt::bench {

// VictoriaMetrics with no result cache, and with no limit that a benchmark's query could pass.
class Peer final : public Server {
 public:
  // Unless it is told to merge them, it keeps both copies of a repeated event.
  enum class Repeats { kKept, kMerged };

  explicit Peer(const Options& options, Repeats repeats = Repeats::kKept, bool tls = false);

  // Such as "1.79.5".
  static std::string version();

  std::string_view name() const override { return "VictoriaMetrics"; }
  pid_t pid() const override { return process_->pid(); }
  uint16_t port() const override { return port_; }
  void start() override;
  void stop() override;
  std::string write_target() const override { return "/write?precision=ms"; }
  void check_written(const http::Reply& reply, size_t events) const override;
  void make_visible() override { get("/internal/force_flush"); }
  void compact() override;
  std::string query_target(const Query& query) const override;
  void check_answer(const Query& query, std::string_view body,
                    const Answer& expected) const override;
  void check_count(size_t expected, std::string_view field, Time end) const override;

 private:
  std::string_view cache_folder() const override { return "cache"; }
  bool healthy() const;

  Repeats repeats_;
  uint16_t port_ = 0;
  std::unique_ptr<testing::Process> process_;
};

}  // namespace tablesalt::bench
