#include "server/delete_route.h"

#include "server/operating_routes.h"
#include "server/read_route.h"

namespace tablesalt {
namespace {

Filter filter_of(const Backend& backend, const http::Exchange& exchange) {
  if (!exchange.request.body.empty()) {
    throw Error(Code::bad_request, "a delete takes no body; say what to delete in the URL");
  }
  Parameters given = exchange.request.parameters();
  ReadRequest request(given, backend.options.query, wall_time());
  request.take_devices_and_times(given);
  request.take_fields(given);
  given.take_as<std::string>("prefix", parse_prefix);
  const bool all = given.take_flag("all");
  given.refuse_others();
  if (!all && request.filter.selection.devices.is_all() && request.filter.labels.empty()) {
    throw Parameters::refusal("all",
                              "a delete needs device, prefix, start_device, end_device or label, "
                              "or else all=true to take every device");
  }
  return std::move(request.filter);
}

void erase(Backend& backend, http::Exchange& exchange, const Selection& selection) {
  if (selection.devices.is_empty() || selection.from == selection.to) {
    exchange.respond(all_well());
  } else {
    backend.write_and_reply(Mutation::erase(selection), exchange, all_well());
  }
}

}  // namespace

void delete_events(Backend& backend, http::Exchange& exchange) {
  Filter filter = filter_of(backend, exchange);
  if (filter.labels.empty()) {
    erase(backend, exchange, filter.selection);
    return;
  }
  run_on(backend.readers, exchange, [&backend, &exchange, filter = std::move(filter)] {
    Selection labelled;
    read_with(backend, exchange, filter,
              [&](const Reading& reading) { labelled = reading.filter().selection; });
    erase(backend, exchange, labelled);
  });
}

}  // namespace tablesalt
