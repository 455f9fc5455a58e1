#pragma once

#include <string_view>

#include "ingest/shape/shape.h"

// Each of these takes the parameters that its preset has. docs/senders.md says what they read.
namespace tablesalt {

// Throws Error(not_found) for an unknown name.
Preset make_preset(std::string_view name, Parameters& parameters);

Preset ttn_preset(Parameters& parameters);
Preset chirpstack_preset(Parameters& parameters);
Preset telegraf_preset(Parameters& parameters);
Preset senml_preset(Parameters& parameters);

}  // namespace tablesalt
