#include "cluster/peers.h"

#include "base/error.h"

namespace tablesalt {

http::Client Peers::connect(const std::string& url, std::chrono::milliseconds timeout) const {
  http::Client client = http::Client::for_url(url, ca_file_);
  client.set_token(admin_token_);
  client.set_timeout(timeout);
  return client;
}

std::string Peers::post(const std::string& url, std::string_view target, std::string_view body,
                        std::chrono::milliseconds timeout) {
  std::unique_lock lock(mutex_);
  auto idle = idle_.extract(url);
  lock.unlock();
  http::Client client = idle ? std::move(idle.mapped()) : connect(url, timeout);
  client.set_timeout(timeout);
  http::Reply reply;
  try {
    reply = client.post(target, body);
  } catch (const std::runtime_error& error) {
    throw Error(Code::unavailable, "{}", error.what());
  }
  if (reply.status != 200) {
    throw Error(Code::unavailable, "{} answered {}: {}", url, reply.status, excerpt(reply.body));
  }
  lock.lock();
  idle_.emplace(url, std::move(client));
  return std::move(reply.body);
}

}  // namespace tablesalt
