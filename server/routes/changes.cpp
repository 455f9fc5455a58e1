#include "cluster/cluster.h"
#include "query/changes/change_feed.h"
#include "query/changes/shard_feed.h"
#include "server/routes/handlers.h"
#include "server/run_query.h"

namespace tablesalt {
namespace {

constexpr Nanos kMaxWait = 5 * kMinute;

// No commit on this node tells of a change in another shard.
constexpr std::chrono::milliseconds kLookAtOtherShards(200);

// A request for changes, which may have to look several times.
struct Poll {
  ReadRequest request;
  FeedCursor cursor;
  Clock::time_point deadline;
};

Result<Nanos> parse_wait(std::string_view text) {
  auto length = parse_duration(text);
  if (length && *length > kMaxWait) {
    return Error(Code::bad_parameter, "{} is longer than 5m", excerpt(text));
  }
  return length;
}

Poll poll_of(const Backend& backend, const http::Exchange& exchange) {
  Parameters given = exchange.request.parameters();
  ReadRequest request = read_request_of(backend, exchange, given);
  request.take_devices(given);
  request.take_limit(given);
  request.style.times = {request.zone, std::nullopt};
  const size_t shards = backend.options.cluster.shard.count;
  const auto decode = [&](std::string_view text) { return FeedCursor::decode(text, shards); };
  const auto cursor = given.take_as<FeedCursor>("cursor", decode);
  const std::chrono::nanoseconds wait(given.take_as<Nanos>("wait", parse_wait).value_or(0));
  given.refuse_others();
  return {std::move(request), cursor.value_or(FeedCursor::everywhere(Place::now(), shards)),
          exchange.arrival + wait};
}

// One for each shard, in their order.
std::vector<PageSource> sources_of(Backend& backend, const http::Exchange& exchange,
                                   const ReadRequest& request) {
  std::vector<PageSource> sources;
  if (backend.cluster) {
    for (const auto& shard : backend.cluster->other_shards()) {
      sources.emplace_back([shard, changes = shard->changes(request)](Place from, size_t limit) {
        return changes(from, limit);
      });
    }
  }
  // Not context_for: each shard resolves labels among its own devices.
  const auto own = std::make_shared<ShardFeed>(
      backend.history(), [&backend] { return backend.store.snapshot(); }, request.filter,
      request.style,
      std::make_unique<QueryContext>(backend.options.query.timeout, backend.read_memory,
                                     backend.helpers, exchange.abandoned));
  sources.emplace(sources.begin() + static_cast<ptrdiff_t>(backend.options.cluster.shard.index),
                  [own](Place from, size_t limit) { return own->page(from, limit); });
  return sources;
}

// Replies with what there is, or parks the request to look again.
void look(Backend& backend, http::Exchange& exchange, const std::shared_ptr<Poll>& poll) {
  run_on(backend.readers, exchange, [&backend, &exchange, poll] {
    const Token& caller = caller_of(exchange);
    const auto start = Clock::now();
    const uint64_t seen = backend.waiters.commits();
    caller.check_alive();
    const auto feed = std::make_shared<ChangeFeed>(sources_of(backend, exchange, poll->request),
                                                   poll->cursor, poll->request.limit);
    http::Response response;
    if (feed->next(response.body)) {
      response.rest = stream_for(caller, feed);
    } else if (feed->changes() == 0) {
      poll->cursor = feed->cursor();
      const auto again = [&backend, &exchange, poll] { look(backend, exchange, poll); };
      const auto deadline = poll->cursor.places.size() == 1
                                ? poll->deadline
                                : std::min(poll->deadline, Clock::now() + kLookAtOtherShards);
      if (backend.waiters.park(
              {seen, Clock::now() - start, deadline, &exchange.abandoned, again})) {
        return;
      }
    }
    exchange.respond(std::move(response));
  });
}

}  // namespace

void get_changes(Backend& backend, http::Exchange& exchange) {
  look(backend, exchange, std::make_shared<Poll>(poll_of(backend, exchange)));
}

}  // namespace tablesalt
