#include <fmt/format.h>

#include <filesystem>

#include "query/changes/feed_cursor.h"
#include "query/prometheus/device_metrics.h"
#include "server/routes/handlers.h"
#include "store/admin/backup.h"

namespace tablesalt {
namespace {

// The change feed's cursor at the first change that the catalog's runs do not hold.
std::string cursor_after(Backend& backend, const Catalog& catalog) {
  const Shard& shard = backend.options.cluster.shard;
  FeedCursor cursor = FeedCursor::everywhere(Place::oldest(), shard.count);
  cursor.places[shard.index] = {backend.history().epoch(), catalog.flushed + 1};
  return cursor.encode();
}

}  // namespace

void get_health(Backend& /*backend*/, http::Exchange& exchange) { exchange.respond(all_well()); }

void get_readiness(Backend& backend, http::Exchange& exchange) {
  const auto refusal = backend.refusal();
  http::Response response = refusal ? http::error_response(*refusal) : all_well();
  response.status = refusal ? 503 : 200;
  exchange.respond(std::move(response));
}

void get_metrics(Backend& backend, http::Exchange& exchange) {
  const std::string page =
      backend.metrics.page({backend.store.status(), !backend.refusal(), backend.write_memory.used(),
                            backend.read_memory.used(), backend.options.memory_bytes,
                            std::filesystem::space(backend.options.store.folder).capacity});
  exchange.respond({.content_type = kMetricsText, .body = Bytes(page)});
}

void get_rejects(Backend& backend, http::Exchange& exchange) {
  exchange.respond({.body = backend.rejects.json()});
}

void get_tablets(Backend& backend, http::Exchange& exchange) {
  std::vector<std::string> tablets;
  for (const TabletStatus& tablet : backend.store.status().tablets) {
    tablets.push_back(fmt::format(
        R"({{"id":{},"events_written":{},"bytes":{},"runs":{},"recent":[{}]}})", tablets.size(),
        tablet.events.total, tablet.bytes, tablet.runs, fmt::join(tablet.events.recent, ",")));
  }
  exchange.respond({.body = Bytes(fmt::format("{{\"tablets\":[{}]}}\n", fmt::join(tablets, ",")))});
}

void post_compact(Backend& backend, http::Exchange& exchange) {
  run_on(backend.admin, exchange, [&] {
    backend.store.compact(exchange.abandoned);
    exchange.respond(all_well());
  });
}

void get_backup(Backend& backend, http::Exchange& exchange) {
  run_on(backend.admin, exchange, [&] {
    backend.store.flush();
    const auto catalog = backend.store.snapshot().catalog;
    const auto backup = std::make_shared<Backup>(catalog, backend.options.cluster.shard);
    exchange.respond(
        {.content_type = "application/x-tar",
         .headers = fmt::format("Content-Disposition: attachment; filename=\"tablesalt.tar\"\r\n"
                                "Next-Cursor: {}\r\n",
                                cursor_after(backend, *catalog)),
         .rest = [backup](Bytes& out) { return backup->next(out); }});
  });
}

}  // namespace tablesalt
