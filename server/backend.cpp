#include "server/backend.h"

namespace tablesalt {
namespace {

StoreOptions store_options(const ServiceOptions& service, Metrics& metrics,
                           CommitWaiters& waiters) {
  StoreOptions options = service.store;
  options.memtable_bytes = service.memtable_bytes();
  options.on_sync = [&metrics](std::chrono::nanoseconds duration) { metrics.count_sync(duration); };
  options.after_group = [&waiters] {
    http::release_held_replies();
    waiters.note_commit();
  };
  return options;
}

}  // namespace

Backend::Backend(ServiceOptions given, const std::vector<std::string>& routes)
    : options(std::move(given)),
      metrics(routes),
      write_memory(options.write_bytes()),
      read_memory(options.read_bytes()),
      store(store_options(options, metrics, waiters)),
      keyring(options.admin_token, store.snapshot()),
      parsers("parse", usable_cores()),
      readers("read", std::max<size_t>(16, 2 * usable_cores())),
      helpers("read-helper", usable_cores() - 1),
      admin("admin", 2) {}

void reply_to_write(http::Exchange& exchange, const Error* error) {
  exchange.hold_reply(error != nullptr ? http::error_response(*error) : std::move(exchange.draft));
}

void run_on(ThreadPool& pool, http::Exchange& exchange, std::function<void()> work) {
  pool.post([&exchange, work = std::move(work)] {
    try {
      work();
    } catch (const std::exception&) {
      exchange.respond(http::error_response(Error::current()));
    }
  });
}

}  // namespace tablesalt
