#include "query/prometheus/remote_read.h"

#include "query/prometheus/chunks_reply.h"
#include "query/prometheus/remote_request.h"
#include "query/prometheus/samples_reply.h"

namespace tablesalt {

Plan plan_remote_read(std::string_view body, ReadRequest request) {
  const auto asked = std::make_shared<const RemoteRequest>(RemoteRequest::decode(body));
  Plan plan{.request = std::move(request), .unbounded = asked->queries.size() != 1};
  if (!plan.unbounded) {
    const Selector& query = asked->queries.front();
    plan.request.filter.selection = query.narrow(std::move(plan.request.filter.selection));
    plan.part = query.names_only ? Part::summary : Part::rows;
  }
  if (asked->wants_chunks) {
    plan.content_type = "application/x-streamed-protobuf; proto=prometheus.ChunkedReadResponse";
    plan.open = [asked](Reading& reading, const ReadRequest& /*request*/) {
      return std::make_unique<ChunksReply>(reading, asked->queries);
    };
  } else {
    plan.content_type = "application/x-protobuf";
    plan.headers = "Content-Encoding: snappy\r\n";
    plan.open = [asked](Reading& reading, const ReadRequest& /*request*/) {
      return std::make_unique<SamplesReply>(reading, asked->queries);
    };
  }
  return plan;
}

}  // namespace tablesalt
