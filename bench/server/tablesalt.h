#pragma once

#include <filesystem>
#include <memory>

#include "bench/options.h"
#include "bench/server/tablesalt_api.h"
#include "tests/support/server_process.h"

namespace tablesalt::bench {

struct Access {
  bool tokens = false;  // Its clients then send the admin token.
  bool tls = false;
};

// tablesalt with its default settings, but for access and those given.
class Tablesalt final : public TablesaltApi {
 public:
  explicit Tablesalt(const Options& options, Access access = {},
                     testing::Environment settings = {});

  std::string_view name() const override { return "tablesalt"; }
  pid_t pid() const override { return process_->pid(); }
  uint16_t port() const override { return process_->port(); }
  http::Client client() const override;
  void start() override;
  void stop() override;
  void make_visible() override {}  // A write is visible when it is answered.
  void compact() override;

  // From the next start on.
  void turn_tokens_off() { admin_token_.clear(); }
  void set_flags(std::vector<std::string> flags) { flags_ = std::move(flags); }

  void kill() { process_->kill(); }

  // Runs `tablesalt import` against it.
  void import(const std::vector<std::string>& arguments) const;

  // Starts it again on nothing but what this tar holds.
  void restore(std::string_view backup);

  // Reads every event back, a page at a time.
  size_t count_events() const;

  size_t runs() const;
  size_t tablets() const;

  // The busiest tablet's fraction of the events written since the start.
  double busiest_tablet_share() const;

 private:
  std::filesystem::path binary_;
  testing::Environment settings_;
  std::string admin_token_;
  std::vector<std::string> flags_;
  std::unique_ptr<testing::ServerProcess> process_;
};

}  // namespace tablesalt::bench
