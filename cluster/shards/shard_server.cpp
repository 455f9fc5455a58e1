#include "cluster/shards/shard_server.h"

namespace tablesalt {

ShardServer::ShardServer(Freshness& freshness, HeldSnapshot::Means means)
    : freshness_(freshness),
      means_(means),
      workers_("shard", std::max<size_t>(16, 2 * usable_cores())),
      expirer_([this](const std::stop_token& stop) { expire_leases(stop); }) {}

void ShardServer::answer(std::string_view request, Reply reply) {
  Decoder in(request);
  const auto call = in.fixed<Call>();
  const uint64_t lease = in.varint();
  if (call == Call::catch_up || call == Call::open) {
    answer_when_fresh(call, std::move(reply));
    return;
  }
  workers_.post([=, this, reply = std::move(reply)] {
    Bytes out;
    try {
      put_success(out);
      answer_now(call, lease, in, out);
    } catch (const std::exception&) {
      out.clear();
      put_failure(out, Error::current());
    }
    reply(std::move(out));
  });
}

void ShardServer::answer_when_fresh(Call call, Reply reply) {
  freshness_.catch_up([this, call, reply = std::move(reply)](const Error* error) {
    Bytes out;
    error != nullptr ? put_failure(out, *error) : put_success(out);
    if (error == nullptr && call == Call::open) {
      const uint64_t lease = random_epoch();  // so that none is known after a restart
      const std::lock_guard lock(mutex_);
      leases_[lease] = std::make_shared<HeldSnapshot>(means_);
      put_varint(out, lease);
    }
    reply(std::move(out));
  });
}

void ShardServer::answer_now(Call call, uint64_t lease, Decoder arguments, Bytes& out) {
  std::unique_lock lock(mutex_);
  const auto found = leases_.find(lease);
  if (found == leases_.end()) {
    throw Error(Code::unavailable, "a shard no longer holds this query's snapshot; ask again");
  }
  const std::shared_ptr<HeldSnapshot> held = found->second;
  if (call == Call::close) {
    leases_.erase(found);
    lock.unlock();
    held->abandon();
    return;
  }
  lock.unlock();
  held->answer(call, arguments, out);
}

void ShardServer::expire_leases(const std::stop_token& stop) {
  name_thread("leases");
  while (sleep_unless_stopped(std::chrono::seconds(1), stop)) {
    const std::lock_guard lock(mutex_);
    std::erase_if(leases_, [](const auto& lease) { return lease.second->has_expired(); });
  }
}

}  // namespace tablesalt
