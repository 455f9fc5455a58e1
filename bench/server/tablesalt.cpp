#include "bench/server/tablesalt.h"

#include <algorithm>

#include "bench/require.h"
#include "bench/server/replies.h"

namespace tablesalt::bench {
namespace {

using enum Query::Kind;

// Adds a parameter unless its value is empty.
void add(std::string& target, std::string_view name, std::string_view value) {
  if (!value.empty()) {
    char joint = target.find('?') == std::string::npos ? '?' : '&';
    target += fmt::format("{}{}={}", joint, name, escape(value));
  }
}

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

std::vector<Tablet> tablets_of(const Server& server) {
  return read_tablesalt_tablets(server.get("/v1/tablets"));
}

}  // namespace

Tablesalt::Tablesalt(const Options& options, Access access, testing::Environment settings)
    : Server(options.scratch),
      binary_(options.binary),
      settings_(std::move(settings)),
      admin_token_(access.tokens ? "the-benchmark's-admin-token" : "") {
  if (access.tls) {
    flags_ = certificate_.emplace(certificate_folder_.path()).serve_flags();
  }
  start();
}

http::Client Tablesalt::client() const {
  http::Client client =
      certificate_
          ? http::Client::for_url(fmt::format("https://127.0.0.1:{}", port()), certificate_->file)
          : Server::client();
  client.set_token(admin_token_);
  return client;
}

void Tablesalt::start() {
  testing::Environment environment = settings_;
  if (!admin_token_.empty()) {
    environment["TABLESALT_ADMIN_TOKEN"] = admin_token_;
  }
  process_ = std::make_unique<testing::ServerProcess>(data(), flags_, environment, binary_);
}

void Tablesalt::stop() {
  int status = process_->stop();
  require(status == 0, "tablesalt stopped with status {}:\n{}", status, process_->output());
}

void Tablesalt::check_written(const http::Reply& reply, size_t events) const {
  require_status(reply, 200, "a write");
  size_t accepted = read_tablesalt_accepted(reply.body);
  require(accepted == events, "tablesalt accepted {} of {} events", accepted, events);
}

void Tablesalt::compact() {
  require_status(client().post("/v1/admin/compact"), 200, "/v1/admin/compact");
}

std::string Tablesalt::query_target(const Query& query) const {
  std::string target = route(query);
  add(target, "device", query.device);
  add(target, "prefix", query.prefix);
  add(target, "field", query.field);
  if (query.bounded && query.from != kEpoch) {
    add(target, "from", std::to_string(unix_ms(query.from)));
  }
  if (query.bounded) {
    add(target, "to", std::to_string(unix_ms(query.to)));
  }
  return target;
}

void Tablesalt::check_answer(const Query& query, std::string_view body,
                             const Answer& expected) const {
  compare(read_tablesalt_answer(query, body), expected,
          {.relative_error = query.kind == kMean ? kRoundingError : 0});
}

void Tablesalt::check_count(Tally expected, std::string_view field, Time end) const {
  std::string target = "/v1/aggregate?fn=count&group=all";
  add(target, "field", field);
  add(target, "to", std::to_string(unix_ms(end)));
  http::Reply reply = client().get(target);
  require_status(reply, 200, target);
  size_t values = read_tablesalt_count(reply.body);
  require(values == expected.values, "tablesalt has {} of {} values", values, expected.values);
}

size_t Tablesalt::count_events() const {
  size_t events = 0;
  std::string cursor;
  do {
    std::string target = "/v1/events?format=ndjson&limit=100000";
    add(target, "cursor", cursor);
    http::Reply page = client().get(target);
    require_status(page, 200, target);
    events += std::ranges::count(page.body, '\n');
    cursor = page.header("Next-Cursor");
  } while (!cursor.empty());
  return events;
}

size_t Tablesalt::runs() const {
  size_t sum = 0;
  for (const Tablet& tablet : tablets_of(*this)) {
    sum += tablet.runs;
  }
  return sum;
}

size_t Tablesalt::tablets() const { return tablets_of(*this).size(); }

double Tablesalt::busiest_tablet_share() const {
  size_t most = 0;
  size_t sum = 0;
  for (const Tablet& tablet : tablets_of(*this)) {
    most = std::max(most, tablet.events_written);
    sum += tablet.events_written;
  }
  return static_cast<double>(most) / static_cast<double>(sum);
}

}  // namespace tablesalt::bench
