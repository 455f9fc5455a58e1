#pragma once

#include <condition_variable>
#include <exception>
#include <thread>

#include "server/lobby.h"
#include "server/service.h"

namespace tablesalt {

// A service in a cluster. It waits in a lobby until it has joined, and returns there to load a
// backup if the stream has left it behind.
class ClusterNode {
 public:
  // Returns once it listens. `give_up` is called, on another thread, if it can never join.
  ClusterNode(ServiceOptions options, std::function<void()> give_up);

  const std::string& url() const { return url_; }
  void reload_tls();

  // Stops, and throws why it gave up, if it did.
  void finish();

 private:
  void run(const std::stop_token& stop);
  std::unique_ptr<Membership> join(const std::stop_token& stop);
  void serve(Membership& membership, const std::stop_token& stop);

  ServiceOptions options_;
  std::function<void()> give_up_;
  std::optional<http::Port> port_;  // stays open between the lobby and the service
  std::optional<Lobby> lobby_;
  std::string url_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  bool left_behind_ = false;
  Service* service_ = nullptr;  // while it serves
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace tablesalt
