#include "base/utf8.h"
#include "query/scan/last_readings.h"
#include "server/routes/handlers.h"
#include "server/run_query.h"

namespace tablesalt {
namespace {

struct Deletion {
  Filter filter;
  Shard shard;
};

// No device or field has such a name, and the change feed could not repeat it in JSON.
void refuse_names_not_in_utf8(Parameters& given) {
  for (const std::string_view parameter : {"device", "field", "fields"}) {
    if (!std::ranges::all_of(given.take_all(parameter), is_utf8)) {
      throw Parameters::refusal(parameter, "it is not UTF-8, as every name is");
    }
  }
}

Deletion deletion_of(const Backend& backend, const http::Exchange& exchange) {
  if (!exchange.request.body.empty()) {
    throw Error(Code::bad_request, "a delete takes no body; say what to delete in the URL");
  }
  Parameters given = exchange.request.parameters();
  ReadRequest request(given, backend.options.query, wall_time());
  request.take_devices_and_times(given);
  request.take_fields(given);
  refuse_names_not_in_utf8(given);
  given.take_as<std::string>("prefix", parse_prefix);  // only to check that it ends in a separator
  const Shard shard = given.take_as<Shard>("shard", parse_shard).value_or(Shard());
  const bool all = given.take_flag("all");
  given.refuse_others();
  if (!all && request.filter.selection.devices.is_all() && request.filter.labels.empty()) {
    throw Parameters::refusal("all",
                              "a delete needs device, prefix, start_device, end_device or label, "
                              "or else all=true to take every device");
  }
  return {std::move(request.filter), shard};
}

// With the devices that have its labels, and are of the shard, at this moment.
Selection resolved(const Reading& reading, const Shard& shard) {
  Selection selection = reading.filter().selection;
  if (shard.count > 1) {
    std::vector<std::string> held;
    LastReadings devices(reading, {selection.devices, kDawn, kDusk, FieldSet::none()}, {});
    while (const DeviceState* state = devices.next()) {
      if (shard.holds(state->device)) {
        held.push_back(state->device);
      }
    }
    selection.devices.narrow_to(std::move(held));
  }
  return selection;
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
  Deletion deletion = deletion_of(backend, exchange);
  if (deletion.filter.labels.empty() && deletion.shard.count == 1) {
    erase(backend, exchange, deletion.filter.selection);
    return;
  }
  run_on(backend.readers, exchange, [&backend, &exchange, deletion = std::move(deletion)] {
    Selection selection;
    read_with(backend, exchange, deletion.filter,
              [&](const Reading& reading) { selection = resolved(reading, deletion.shard); });
    erase(backend, exchange, selection);
  });
}

}  // namespace tablesalt
