#pragma once

#include <optional>
#include <string>

#include "server/backend.h"

namespace tablesalt {

// The whole service: a store, and the routes to it on a listening server.
class Service final : public http::Handler {
 public:
  // Returns once it serves. Throws an Error if it cannot.
  explicit Service(ServiceOptions options, Membership* membership = nullptr);

  // Finishes the requests under way, and flushes.
  ~Service() override;

  std::string url() const { return server_->url(); }
  void reload_tls() { server_->reload_tls(); }

 private:
  void note_unread(const http::Exchange& exchange, const Error& cause) override;
  std::optional<http::Response> screen(http::Exchange& exchange) override;
  void handle(http::Exchange& exchange) override;
  void note_reply(const http::Exchange& exchange, int status) override;

  std::optional<http::Response> admit(http::Exchange& exchange, Need need);
  void dispatch(http::Exchange& exchange);

  Backend backend_;
  std::optional<http::Server> server_;
};

}  // namespace tablesalt
