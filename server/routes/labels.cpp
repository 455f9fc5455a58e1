#include <algorithm>
#include <string>
#include <utility>

#include "base/text.h"
#include "ingest/device_id.h"
#include "ingest/label_body.h"
#include "server/request_body.h"
#include "server/routes/handlers.h"
#include "server/run_query.h"
#include "store/labels/label_change.h"

namespace tablesalt {
namespace {

std::string device_of(const http::Exchange& exchange) {
  Parameters given = exchange.request.parameters();
  const auto device = given.take_as<std::string>("device", parse_device);
  given.refuse_others();
  if (!device) {
    throw Parameters::refusal("device", "it is needed; GET /v1/devices lists all labels");
  }
  return *device;
}

Labels labels_of(Backend& backend, http::Exchange& exchange, const std::string& device) {
  Labels labels;
  read_labels(backend, exchange, {device},
              [&](LabelReader& reader) { labels = reader.of(device); });
  return labels;
}

http::Response reply_with(const Labels& labels) {
  http::Response response{.headers = fmt::format("ETag: \"{}\"\r\n", labels.etag())};
  append_json(response.body, labels);
  response.body.put('\n');
  return response;
}

// The one of the tags in an If-Match that these labels have, or else none that any have. A weak tag
// never matches.
std::string matching_tag(std::string_view if_match, const Labels& labels) {
  const std::string etag = labels.etag();
  const bool listed = std::ranges::any_of(split_list(if_match), [&](std::string_view tag) {
    return tag == etag || tag == '"' + etag + '"';
  });
  return listed ? etag : "";
}

void replace_labels(Backend& backend, http::Exchange& exchange, const std::string& device) {
  const Labels labels = parse_labels(plain_body(backend, exchange).view());
  LabelChange change{.device = device, .replaces = true};
  for (const Label& label : labels) {
    change.edits.push_back({label.name, label.value});
  }
  std::string etag;
  // The store decides. This spares the log a change that is stale already.
  if (const auto& if_match = exchange.request.if_match; if_match && *if_match != "*") {
    const Labels current = labels_of(backend, exchange, device);
    change.if_match = etag = matching_tag(*if_match, current);
    if (const auto error = change.refusal(current)) {
      throw Error(*error);
    }
  }
  LabelMutationBuilder builder;
  builder.add(change);
  Mutation mutation = std::move(builder).finish();
  trade_body_for(mutation.bytes().size(), backend, exchange);
  backend.write_and_reply(std::move(mutation), exchange, reply_with(labels));
}

}  // namespace

void get_labels(Backend& backend, http::Exchange& exchange) {
  run_on(backend.readers, exchange, [&backend, &exchange, device = device_of(exchange)] {
    exchange.respond(reply_with(labels_of(backend, exchange, device)));
  });
}

void put_labels(Backend& backend, http::Exchange& exchange) {
  run_on(backend.readers, exchange, [&backend, &exchange, device = device_of(exchange)] {
    replace_labels(backend, exchange, device);
  });
}

}  // namespace tablesalt
