#include "server/cluster_node.h"

#include <spdlog/spdlog.h>

#include "cluster/membership.h"

namespace tablesalt {

ClusterNode::ClusterNode(ServiceOptions options, std::function<void()> give_up)
    : options_(std::move(options)),
      give_up_(std::move(give_up)),
      port_(std::in_place, options_.http.host, options_.http.port) {
  options_.http.held_port = &*port_;
  url_ = lobby_.emplace(options_.http).server().url();
  if (options_.cluster.advertise.empty()) {
    options_.cluster.advertise = url_;
  }
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void ClusterNode::reload_tls() {
  const std::lock_guard lock(mutex_);
  if (service_ != nullptr) {
    service_->reload_tls();
  } else if (lobby_) {
    lobby_->server().reload_tls();
  }
}

void ClusterNode::finish() {
  thread_ = {};
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

void ClusterNode::run(const std::stop_token& stop) {
  name_thread("node");
  try {
    while (const auto membership = join(stop)) {
      serve(*membership, stop);
    }
  } catch (const std::exception&) {
    failure_ = std::current_exception();
    give_up_();
  }
}

std::unique_ptr<Membership> ClusterNode::join(const std::stop_token& stop) {
  for (std::string told; !stop.stop_requested(); sleep_unless_stopped(3 * kRetryPause, stop)) {
    if (const std::lock_guard lock(mutex_); !lobby_) {
      lobby_.emplace(options_.http);
    }
    try {
      return std::make_unique<Membership>(options_.cluster, options_.store, options_.admin_token,
                                          stop);
    } catch (const Error& error) {
      if (error.code() != Code::unavailable) {
        throw;
      }
      if (std::exchange(told, error.message()) != error.message()) {
        spdlog::warn("cannot join the cluster yet: {}", error.message());
      }
    }
  }
  return nullptr;
}

void ClusterNode::serve(Membership& membership, const std::stop_token& stop) {
  {
    const std::lock_guard lock(mutex_);
    lobby_.reset();
    left_behind_ = false;
  }
  membership.left_behind = [this] {
    const std::lock_guard lock(mutex_);
    left_behind_ = true;
    changed_.notify_one();
  };
  Service service(options_, &membership);
  spdlog::info("joined the cluster {} as {}, a replica of shard {}/{}", options_.cluster.name,
               options_.cluster.node, options_.cluster.shard.index, options_.cluster.shard.count);
  std::unique_lock lock(mutex_);
  service_ = &service;
  changed_.wait(lock, stop, [&] { return left_behind_; });
  service_ = nullptr;
  if (stop.stop_requested()) {
    port_.reset();  // so that new clients are refused, and go elsewhere, while the service ends
  }
}

}  // namespace tablesalt
