#pragma once

#include "query/query.h"
#include "query/scan/labels.h"
#include "server/backend.h"

// How routes read. Each way shows only what the caller's token covers.
namespace tablesalt {

// It starts from the caller's devices, and a DeviceSet can only be narrowed.
ReadRequest read_request_of(const Backend& backend, const http::Exchange& exchange,
                            Parameters& given);

// Answers any route that reads rows.
void run_query(Backend& backend, http::Exchange& exchange, const Planner& planner);

// For a route that reads in order to do something else: calls `look` on this thread, which must be
// a pool's, with a reading of what the caller may see of the filter.
void read_with(Backend& backend, http::Exchange& exchange, Filter filter,
               const std::function<void(const Reading&)>& look);

// The same, for the labels of these devices.
void read_labels(Backend& backend, http::Exchange& exchange, std::vector<std::string> devices,
                 const std::function<void(LabelReader&)>& look);

// The remaining pieces of a Query or a ChangeFeed, cut off if the token is revoked.
template <typename Pieces>
http::Stream stream_for(const Token& caller, std::shared_ptr<Pieces> pieces) {
  return [&caller, pieces = std::move(pieces)](Bytes& out) {
    caller.check_alive();
    return pieces->next(out);
  };
}

}  // namespace tablesalt
