#include "ingest/device_id.h"
#include "tests/fuzz/require.h"
#include "tests/support/local_store.h"

namespace tablesalt::testing {
namespace {

std::optional<Parsed> unless_refused_whole(std::string_view body, std::string_view query,
                                           std::string_view preset) {
  try {
    return parse_events(body, query, preset);
  } catch (const Error& error) {
    require(error.code() == Code::bad_json || error.code() == Code::too_large,
            "a body is refused only as broken or too large");
    return std::nullopt;
  }
}

void check_mutation(const Parsed& parsed) {
  size_t events = 0;
  Mutation::parse(parsed.mutation.bytes()).for_each_event([&](std::string_view device, auto) {
    require(!check_device(device), "a stored device is valid");
    ++events;
  });
  require(events == parsed.tally.accepted, "the accepted events are those in the mutation");
}

void check_refusals(const Parsed& parsed) {
  require(parsed.refusals.size() == std::min(parsed.tally.rejected, kMaxReportedErrors),
          "the first refusals are reported");
  size_t least = 0;
  for (const Refusal& refusal : parsed.refusals) {
    require(refusal.index >= least, "indexes rise");
    least = refusal.index + 1;
  }
  require(least <= parsed.tally.total(), "indexes lie within the body");
}

void check(std::string_view body, std::string_view query, std::string_view preset = "") {
  const auto parsed = unless_refused_whole(body, query, preset);
  if (!parsed) {
    return;
  }
  check_mutation(*parsed);
  check_refusals(*parsed);
  // The second time, the parser remembers the keys.
  const Parsed atomic = parse_events(body, std::string(query) + "&atomic=true", preset);
  require(atomic.tally.rejected == parsed->tally.rejected, "a body is read the same each time");
  require(atomic.mutation.events() == (atomic.tally.rejected > 0 ? 0 : parsed->tally.accepted),
          "an atomic body is stored whole or not at all");
}

}  // namespace
}  // namespace tablesalt::testing

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  for (const char* query : {"", "device=d&tz=Europe/Berlin&precision=ms", "device=d&stamp=true"}) {
    tablesalt::testing::check({data, size}, query);
  }
  tablesalt::testing::check({data, size}, "device_path=/a/0&ts_path=/ts&device_prefix=p/");
  tablesalt::testing::check({data, size}, "device=d&fields_path=/a&stamp=true");
  for (const char* preset : {"ttn", "chirpstack", "telegraf", "senml"}) {
    tablesalt::testing::check({data, size}, "device=d", preset);
  }
  return 0;
}
