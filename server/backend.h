#pragma once

#include <functional>

#include "http/message.h"
#include "ingest/stamper.h"
#include "server/access/keyring.h"
#include "server/commit_waiters.h"
#include "server/metrics.h"
#include "server/options.h"
#include "server/rejects.h"
#include "store/store.h"

namespace tablesalt {

class Cluster;
class Membership;

// What the routes work with.
struct Backend {
  // `membership` is null for a single server.
  Backend(ServiceOptions given, const std::vector<std::string>& routes, Membership* membership);
  ~Backend();

  // Every change goes in here. It may also fail at once, by throwing.
  void write(Mutation mutation, WriteDone done);

  // The reply is `reply`, unless the write fails.
  void write_and_reply(Mutation mutation, http::Exchange& exchange, http::Response reply);

  // Why a write would be refused at this moment.
  std::optional<Error> refusal() const;

  History& history();

  // For one query of this request.
  std::unique_ptr<QueryContext> context_for(const http::Exchange& exchange);

  const ServiceOptions options;
  Metrics metrics;
  MemoryBudget write_memory;
  MemoryBudget read_memory;
  Rejects rejects;
  Stamper stamper;
  CommitWaiters waiters;
  Store store;
  Keyring keyring;
  std::unique_ptr<Store, void (*)(Store*)> closer;  // once all below has stopped
  ThreadPool helpers;                               // for queries that use several cores
  std::unique_ptr<Cluster> cluster;                 // or null
  ThreadPool parsers;                               // for large bodies
  // More than there are cores, so that long queries leave room for short ones, and few, because a
  // scan at work is in no budget.
  ThreadPool readers;
  ThreadPool admin;  // for requests that wait on the store
};

// The token of a request to a route that needs one.
inline const Token& caller_of(const http::Exchange& exchange) {
  return *static_cast<const Token*>(exchange.caller.get());
}

// {"status":"ok"}
http::Response all_well();

// Runs `work` on a pool. If it throws, that is the reply; otherwise `work` sees to it.
void run_on(ThreadPool& pool, http::Exchange& exchange, std::function<void()> work);

}  // namespace tablesalt
