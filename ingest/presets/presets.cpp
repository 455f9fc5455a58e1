#include "ingest/presets/presets.h"

#include <fmt/format.h>

#include <map>
#include <ranges>

namespace tablesalt {

Preset make_preset(std::string_view name, Parameters& parameters) {
  static const std::map<std::string_view, Preset (*)(Parameters&)> kPresets = {
      {"chirpstack", chirpstack_preset},
      {"senml", senml_preset},
      {"telegraf", telegraf_preset},
      {"ttn", ttn_preset},
  };
  const auto found = kPresets.find(name);
  if (found == kPresets.end()) {
    throw Error(Code::not_found, "there is no preset {}; there are {}", excerpt(name),
                fmt::join(std::views::keys(kPresets), ", "));
  }
  return found->second(parameters);
}

}  // namespace tablesalt
