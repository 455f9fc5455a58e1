#include "server/label_routes.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/split.h"
#include "ingest/label_body.h"
#include "query/scan/labels.h"
#include "server/read_route.h"
#include "server/write_route.h"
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

// Calls look(LabelReader&) with the labels of those of the devices that the caller may see.
template <typename Look>
void read_labels(Backend& backend, http::Exchange& exchange, std::vector<std::string> devices,
                 Look&& look) {
  Filter filter;
  filter.selection.devices.narrow_to(std::move(devices));
  read_with(backend, exchange, std::move(filter), [&](const Reading& reading) {
    LabelReader reader(reading);
    look(reader);
  });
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

// Throws if the merge would give a device too many labels.
void check_counts(Backend& backend, http::Exchange& exchange, const Mutation& merge) {
  std::vector<LabelChange> changes = label_changes(merge);
  std::ranges::stable_sort(changes, {}, &LabelChange::device);
  std::vector<std::string> devices(changes.size());
  std::ranges::transform(changes, devices.begin(),
                         [](const LabelChange& change) { return std::string(change.device); });
  read_labels(backend, exchange, std::move(devices), [&](LabelReader& reader) {
    Labels labels;
    for (std::string_view device; const LabelChange& change : changes) {
      if (std::exchange(device, change.device) != change.device) {
        labels = reader.of(device);
      }
      change.apply_to(labels);
      if (labels.size() > kMaxLabels) {
        throw Error(Code::bad_label, "{} would have {} labels, and a device may have {}",
                    excerpt(device), labels.size(), kMaxLabels);
      }
    }
  });
}

// Writes the mutations of one request, each when the one before is done.
class Merging : public std::enable_shared_from_this<Merging> {
 public:
  Merging(Backend& backend, http::Exchange& exchange, std::vector<Mutation> mutations)
      : backend_(backend), exchange_(exchange), mutations_(std::move(mutations)) {}

  void go_on() {
    if (next_ == mutations_.size()) {
      exchange_.respond({.body = Bytes(fmt::format("{{\"accepted\":{}}}\n", accepted_))});
      return;
    }
    try {
      write(std::move(mutations_[next_++]));
    } catch (const std::exception&) {
      fail(Error::current());
    }
  }

 private:
  void write(Mutation mutation) {
    caller_of(exchange_).check_alive();
    check_counts(backend_, exchange_, mutation);
    auto done = [self = shared_from_this(), lines = mutation.events()](const Error* error) {
      if (error != nullptr) {
        self->fail(*error);
        return;
      }
      self->accepted_ += lines;
      self->backend_.readers.post([self] { self->go_on(); });
    };
    backend_.write(std::move(mutation), std::move(done));
  }

  void fail(const Error& error) {
    exchange_.respond(http::error_response(error, fmt::format(R"(,"accepted":{})", accepted_)));
  }

  Backend& backend_;
  http::Exchange& exchange_;
  std::vector<Mutation> mutations_;
  size_t next_ = 0;
  size_t accepted_ = 0;
};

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

void post_labels(Backend& backend, http::Exchange& exchange) {
  if (exchange.request.if_match) {
    throw Error(Code::bad_request, "a merge takes no If-Match; use PUT /v1/labels?device=ID");
  }
  run_on(backend.parsers, exchange, [&backend, &exchange] {
    std::vector<Mutation> mutations = parse_label_merges(plain_body(backend, exchange).view());
    size_t bytes = 0;
    for (const Mutation& mutation : mutations) {
      bytes += mutation.bytes().size();
    }
    trade_body_for(bytes, backend, exchange);
    std::make_shared<Merging>(backend, exchange, std::move(mutations))->go_on();
  });
}

}  // namespace tablesalt
