#include <re2/re2.h>
#include <snappy.h>

#include "query/prometheus/remote_request.h"
#include "tests/fuzz/require.h"

namespace tablesalt::testing {
namespace {

void check_request(std::string_view message) {
  std::string body;
  snappy::Compress(message.data(), message.size(), &body);
  try {
    for (const Selector& query : RemoteRequest::decode(body).queries) {
      const Selection selection = query.narrow({});
      require(!query.wants_field("temp") || selection.fields.contains("temp"),
              "narrowing keeps a wanted field");
    }
  } catch (const Error& error) {
    require(http_status_of(error.code()) < 500, "a bad request is the client's fault");
  }
}

void check_regex(const std::string& pattern, const std::string& value) {
  RE2::Options options(RE2::Quiet);
  options.set_dot_nl(true);
  options.set_max_mem(1 << 18);
  const RE2 plain(pattern, options);
  if (!plain.ok()) {
    return;
  }
  const Matcher matcher(Matcher::Kind::regex, "device", pattern);
  const bool matches = RE2::FullMatch(value, plain);
  require(matcher.matches(value) == matches, "a list of literals means what its regex does");
  const auto bounds = matcher.bounds();
  require(!matches || !bounds || (bounds->least <= value && value <= bounds->most),
          "a match lies within the bounds");
}

}  // namespace
}  // namespace tablesalt::testing

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const std::string input(data, size);
  tablesalt::testing::check_request(input);
  if (const size_t cut = input.find('\n'); cut != std::string::npos) {
    tablesalt::testing::check_regex(input.substr(0, cut), input.substr(cut + 1));
  }
  return 0;
}
