#include "server/backend.h"

#include "cluster/cluster.h"

namespace tablesalt {
namespace {

// The store calls these only once the backend is whole.
StoreOptions store_options(Backend& backend) {
  StoreOptions options = backend.options.store;
  options.replica = backend.options.cluster.is_on();
  options.memtable_bytes = backend.options.memtable_bytes();
  options.on_sync = [&](std::chrono::nanoseconds time) { backend.metrics.count_sync(time); };
  options.on_registry = [&](const Mutation& mutation) { backend.keyring.apply(mutation); };
  options.after_group = [&] {
    http::release_held_replies();
    backend.waiters.note_commit();
  };
  return options;
}

std::unique_ptr<Cluster> cluster_of(Backend& backend, Membership& membership) {
  return std::make_unique<Cluster>(
      membership, backend.store, backend.options.store.change_retention,
      Cluster::Reads{backend.options.query.timeout, backend.read_memory, backend.helpers});
}

}  // namespace

Backend::Backend(ServiceOptions given, const std::vector<std::string>& routes,
                 Membership* membership)
    : options(std::move(given)),
      metrics(routes),
      write_memory(options.write_bytes()),
      read_memory(options.read_bytes()),
      stamper(membership != nullptr
                  ? Stamper(membership->directory.own_number(), Directory::kMaxNodes)
                  : Stamper()),
      store(store_options(*this)),
      keyring(options.admin_token, store.snapshot()),
      closer(&store, [](Store* open) { open->close(); }),
      helpers("read-helper", usable_cores() - 1),
      cluster(membership != nullptr ? cluster_of(*this, *membership) : nullptr),
      parsers("parse", usable_cores()),
      readers("read", std::max<size_t>(8, 2 * usable_cores())),
      admin("admin", 2) {}

Backend::~Backend() = default;

void Backend::write(Mutation mutation, WriteDone done) {
  if (cluster) {
    cluster->writer().write(std::move(mutation), std::move(done));
  } else {
    store.write(std::move(mutation), std::move(done));
  }
}

// The reply is made beforehand, to keep the one thread that commits free for that.
void Backend::write_and_reply(Mutation mutation, http::Exchange& exchange, http::Response reply) {
  exchange.draft = std::move(reply);
  write(std::move(mutation), [&exchange](const Error* error) {
    exchange.hold_reply(error != nullptr ? http::error_response(*error)
                                         : std::move(exchange.draft));
  });
}

std::optional<Error> Backend::refusal() const {
  auto error = store.refusal();
  return error || !cluster ? error : cluster->freshness().doubt();
}

History& Backend::history() { return cluster ? cluster->history() : store.history(); }

std::unique_ptr<QueryContext> Backend::context_for(const http::Exchange& exchange) {
  return std::make_unique<QueryContext>(options.query.timeout, read_memory, helpers,
                                        exchange.abandoned,
                                        cluster ? cluster->other_shards() : OtherShards());
}

http::Response all_well() { return {.body = Bytes("{\"status\":\"ok\"}\n")}; }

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
