#pragma once

#include <string>
#include <string_view>
#include <thread>

#include "cli/demo/demo_fleet.h"
#include "http/message.h"

namespace tablesalt {

// Feeds a simulated fleet to a service, through the routes that real devices use.
class Demo {
 public:
  // Returns once the labels and the history are stored. Live readings follow until it is destroyed.
  Demo(http::Handler& service, const std::string& admin_token);

 private:
  void post(std::string_view target, Bytes body);
  void post_history();
  void post_live(const std::stop_token& stop);

  http::Handler& service_;
  const std::string authorization_;
  const Nanos start_ = wall_time();
  DemoFleet fleet_{start_};
  std::jthread live_;
};

}  // namespace tablesalt
