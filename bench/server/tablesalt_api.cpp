#include "bench/server/tablesalt_api.h"

#include "bench/require.h"
#include "bench/server/replies.h"

namespace tablesalt::bench {
namespace {

using enum Query::Kind;

std::string route(const Query& query) {
  if (query.kind == kRaw) {
    return "/v1/events";
  }
  if (query.kind == kLatest) {
    return "/v1/latest";
  }
  return fmt::format("/v1/aggregate?fn={}&every={}s{}", query.kind == kMax ? "max" : "mean",
                     query.every.count(), query.device.empty() ? "&group=all" : "");
}

}  // namespace

void TablesaltApi::check_written(const http::Reply& reply, size_t events) const {
  require_status(reply, 200, "a write");
  size_t accepted = read_tablesalt_accepted(reply.body);
  require(accepted == events, "tablesalt accepted {} of {} events", accepted, events);
}

std::string TablesaltApi::query_target(const Query& query) const {
  std::string target = route(query);
  add_parameter(target, "device", query.device);
  add_parameter(target, "prefix", query.prefix);
  add_parameter(target, "field", query.field);
  if (query.bounded && query.from != kEpoch) {
    add_parameter(target, "from", std::to_string(unix_ms(query.from)));
  }
  if (query.bounded) {
    add_parameter(target, "to", std::to_string(unix_ms(query.to)));
  }
  return target;
}

void TablesaltApi::check_answer(const Query& query, std::string_view body,
                                const Answer& expected) const {
  compare(read_tablesalt_answer(query, body), expected,
          {.relative_error = query.kind == kMean ? kRoundingError : 0});
}

void TablesaltApi::check_count(size_t expected, std::string_view field, Time end) const {
  std::string target = "/v1/aggregate?fn=count&group=all";
  add_parameter(target, "field", field);
  add_parameter(target, "to", std::to_string(unix_ms(end)));
  http::Reply reply = client().get(target);
  require_status(reply, 200, target);
  size_t values = read_tablesalt_count(reply.body);
  require(values == expected, "tablesalt has {} of {} values", values, expected);
}

void TablesaltApi::read_pages(http::Client& reader, std::string_view target,
                              const std::function<void(std::string_view)>& visit) const {
  std::string cursor;
  do {
    std::string next(target);
    add_parameter(next, "cursor", cursor);
    http::Reply page = reader.get(next);
    require_status(page, 200, next);
    visit(page.body);
    cursor = page.header("Next-Cursor");
  } while (!cursor.empty());
}

}  // namespace tablesalt::bench
