#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "ingest/label_body.h"
#include "server/request_body.h"
#include "server/routes/handlers.h"
#include "server/run_query.h"
#include "store/labels/label_change.h"

namespace tablesalt {
namespace {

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
