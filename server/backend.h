#pragma once

#include <functional>

#include "http/message.h"
#include "server/access/keyring.h"
#include "server/changes/commit_waiters.h"
#include "server/metrics.h"
#include "server/options.h"
#include "server/rejects.h"
#include "store/store.h"

namespace tablesalt {

// What the routes work with.
struct Backend {
  Backend(ServiceOptions given, const std::vector<std::string>& routes);

  // Every change goes in here.
  void write(Mutation mutation, WriteDone done) {
    store.write(std::move(mutation), std::move(done));
  }

  const ServiceOptions options;
  Metrics metrics;
  MemoryBudget write_memory;
  MemoryBudget read_memory;
  Rejects rejects;
  Stamper stamper;
  CommitWaiters waiters;
  Store store;
  Keyring keyring;
  ThreadPool parsers;  // for large bodies
  ThreadPool readers;  // more than there are cores, so that long queries leave room for short ones
  ThreadPool helpers;  // for queries that use several cores
  ThreadPool admin;    // for requests that wait on the store
};

// The token of a request to a route that needs one.
inline const Token& caller_of(const http::Exchange& exchange) {
  return *static_cast<const Token*>(exchange.caller.get());
}

// For the store to call when a write is done. The reply is the exchange's draft, unless it failed.
void reply_to_write(http::Exchange& exchange, const Error* error);

// Runs `work` on a pool. If it throws, that is the reply; otherwise `work` sees to it.
void run_on(ThreadPool& pool, http::Exchange& exchange, std::function<void()> work);

}  // namespace tablesalt
