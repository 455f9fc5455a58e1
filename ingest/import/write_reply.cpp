#include "ingest/import/write_reply.h"

#include <simdjson.h>

#include "base/error.h"

namespace tablesalt {
namespace {

using Element = simdjson::simdjson_result<simdjson::dom::element>;

template <typename T>
T value_or(Element element, T fallback) {
  T value{};
  return element.get(value) == simdjson::SUCCESS ? value : fallback;
}

}  // namespace

WriteReply WriteReply::parse(std::string_view body) {
  simdjson::dom::parser parser;
  const Element root = parser.parse(body.data(), body.size());
  WriteReply reply{
      .has_counts = root["accepted"].is_uint64(),
      .accepted = value_or<uint64_t>(root["accepted"], 0),
      .rejected = value_or<uint64_t>(root["rejected"], 0),
      .error = std::string(value_or<std::string_view>(root["error"], excerpt(body))),
  };
  if (simdjson::dom::array errors; root["errors"].get(errors) == simdjson::SUCCESS) {
    for (const simdjson::dom::element error : errors) {
      reply.refused.push_back({value_or<uint64_t>(error["index"], 0),
                               std::string(value_or<std::string_view>(error["error"], ""))});
    }
  }
  return reply;
}

}  // namespace tablesalt
