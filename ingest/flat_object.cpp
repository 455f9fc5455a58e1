#include "ingest/flat_object.h"

#include <simdjson.h>

namespace tablesalt {

Parameters parse_flat_object(std::string_view json) {
  simdjson::dom::parser parser;
  simdjson::dom::object object;
  if (json.empty() || parser.parse(json.data(), json.size()).get(object) != simdjson::SUCCESS) {
    throw Error(Code::bad_json, "the body must be one JSON object");
  }
  Parameters members;
  for (const auto [key, value] : object) {
    std::string_view text;
    if (value.get(text) != simdjson::SUCCESS) {
      throw Error(Code::bad_json, "the value of {} must be a string", excerpt(key));
    }
    members.add(std::string(key), std::string(text));
  }
  return members;
}

}  // namespace tablesalt
