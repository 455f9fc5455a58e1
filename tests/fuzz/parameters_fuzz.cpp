#include "tests/fuzz/require.h"
#include "tests/support/local_store.h"

namespace tablesalt::testing {
namespace {

constexpr std::string_view kEvents = R"(
{"device":"a/1","ts":"2024-10-27T00:30:00Z","temp":21.5,"state":"on"}
{"device":"a/1","ts":"2024-10-27T01:30:00Z","temp":-3,"n":18446744073709551615}
{"device":"a/2","ts":"2024-10-27T01:30:00Z","temp":"=1","n":true,"gps":{"lat":1e300}}
{"device":"b","ts":"2024-12-31T23:59:59.999999999Z","seq":7,"temp":"7"}
{"device":"c","ts":"1677-09-21T00:12:44Z","n":1}
{"device":"d","ts":"2024-01-01T00:00:00Z"})";

// The same events in memory, or compacted.
struct TinyStore : LocalStore {
  explicit TinyStore(bool compacted) : LocalStore({.tablets = 1}) {
    write(kEvents);
    if (compacted) {
      store.compact();
    }
  }

  // A fill can make a reply long, so only its first piece is taken.
  std::string answer(const std::string& target) {
    Bytes piece;
    try {
      start(target)->next(piece);
    } catch (const Error& error) {
      require(error.code() == Code::bad_parameter || error.code() == Code::too_large,
              "a query fails only by a fault of the request");
      piece = Bytes(error.message());
    }
    require(memory.used() == 0, "a query gives back its memory");
    return std::string(piece.view());
  }
};

void check(const std::string& query) {
  static TinyStore in_memory(false);
  static TinyStore compacted(true);
  for (const char* route : {"events?", "latest?", "devices?", "fields?", "aggregate?"}) {
    require(in_memory.answer(route + query) == compacted.answer(route + query),
            "a reply does not depend on where the rows are");
  }
  try {
    const Parsed parsed = parse_events(R"({"device":"d","ts":1700000000,"a":{"b":1}})", query);
    require(Mutation::parse(parsed.mutation.bytes()).events() == parsed.tally.accepted,
            "the accepted events are those in the mutation");
  } catch (const Error& error) {
    require(error.code() == Code::bad_parameter, "a write refuses a parameter as such");
  }
}

}  // namespace
}  // namespace tablesalt::testing

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  tablesalt::testing::check({data, size});
  return 0;
}
