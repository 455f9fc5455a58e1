#include "base/json_text.h"
#include "ingest/json_body.h"
#include "ingest/shape/shape.h"
#include "server/request_body.h"
#include "server/routes/handlers.h"

namespace tablesalt {
namespace {

void append_count(Bytes& out, std::string_view member, size_t count) {
  out.append(member);
  append_json(out, Value::decimal(static_cast<int64_t>(count), 0));
}

void append_counts(Bytes& out, const Tally& tally) {
  append_count(out, R"("accepted":)", tally.accepted);
  if (tally.stamped > 0) {
    append_count(out, R"(,"stamped":)", tally.stamped);
  }
  if (tally.empty > 0) {
    append_count(out, R"(,"empty":)", tally.empty);
  }
  if (tally.skipped > 0) {
    append_count(out, R"(,"skipped":)", tally.skipped);
  }
}

http::Response reply_to(const Tally& tally, const std::vector<Refusal>& refusals) {
  if (refusals.empty()) {
    http::Response response;
    response.body.put('{');
    append_counts(response.body, tally);
    response.body.append("}\n");
    return response;
  }
  Bytes more(",");
  append_counts(more, tally);
  append_count(more, R"(,"rejected":)", tally.rejected);
  for (std::string_view lead = R"(,"errors":[)"; const Refusal& refusal : refusals) {
    more.append(std::exchange(lead, ","));
    append_count(more, R"({"index":)", refusal.index);
    more.put(',');
    http::append_error_members(more, refusal.error);
    more.put('}');
  }
  more.put(']');
  const Refusal& first = refusals.front();
  return http::error_response(
      Error(first.error.code(), "event {}: {} ({} refused, {} stored)", first.index,
            first.error.message(), tally.rejected, tally.accepted),
      more.view());
}

// The systems that have a preset resend what gets a 400, or switch their webhook off.
http::Response reply_to(const Parsed& parsed, const WriteOptions& options) {
  http::Response response = reply_to(parsed.tally, parsed.refusals);
  if (!parsed.refusals.empty() && options.shape && options.shape->preset) {
    response.status = 207;
  }
  return response;
}

void note_refusals(const Parsed& parsed, Backend& backend, const http::Exchange& exchange) {
  for (const auto& [cause, count] : parsed.causes) {
    backend.metrics.count_refusals(cause, count);
  }
  for (const Refusal& refusal : parsed.refusals) {
    backend.rejects.add(
        {wall_time(), exchange.sender(), refusal.error, refusal.index, refusal.text});
  }
}

void parse_and_write(Backend& backend, http::Exchange& exchange, const WriteOptions& options) {
  Parsed parsed = parse_json_body(plain_body(backend, exchange), options, backend.stamper);
  note_refusals(parsed, backend, exchange);
  if (parsed.tally.accepted == 0) {
    exchange.respond(reply_to(parsed, options));
    return;
  }
  caller_of(exchange).grant.require_covers(parsed.mutation);
  trade_body_for(parsed.mutation.bytes().size(), backend, exchange);
  backend.write_and_reply(std::move(parsed.mutation), exchange, reply_to(parsed, options));
}

void write_or_note(Backend& backend, http::Exchange& exchange, const WriteOptions& options) {
  try {
    parse_and_write(backend, exchange, options);
  } catch (const Error& error) {
    note_refused_body(error, backend, exchange);
    throw;
  }
}

WriteOptions options_of(Backend& backend, const http::Exchange& exchange, std::string_view preset) {
  try {
    Parameters parameters = exchange.request.parameters();
    auto options = WriteOptions::take_from(parameters, backend.options.ingest, wall_time(), preset);
    options.expiry = backend.store.expiry();
    if (preset.empty()) {
      parameters.refuse_others();
    }
    return options;
  } catch (const Error& error) {
    // Its message quotes the URL, which may hold a key.
    note_refused_body(Error(error.code(),
                            "the URL has an unknown preset, or a parameter that is unknown, empty "
                            "or malformed; try it with curl to see which"),
                      backend, exchange);
    throw;
  }
}

void write_events(Backend& backend, http::Exchange& exchange, std::string_view preset) {
  const WriteOptions options = options_of(backend, exchange, preset);
  if (exchange.request.body.size() <= kInlineBytes && !exchange.request.gzipped) {
    write_or_note(backend, exchange, options);
  } else {
    run_on(backend.parsers, exchange,
           [&backend, &exchange, options] { write_or_note(backend, exchange, options); });
  }
}

}  // namespace

void post_events(Backend& backend, http::Exchange& exchange) {
  write_events(backend, exchange, {});
}

// Other systems add paths and parameters of their own, which are ignored.
void post_preset(Backend& backend, http::Exchange& exchange) {
  constexpr std::string_view kLead = "/v1/events/";
  const std::string_view rest = exchange.request.path().substr(kLead.size());
  write_events(backend, exchange, rest.substr(0, rest.find('/')));
}

}  // namespace tablesalt
