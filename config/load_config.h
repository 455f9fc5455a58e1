#pragma once

#include <map>
#include <string>

#include "config/settings.h"

namespace tablesalt {

// Takes each setting from its flag, else its variable, else the TOML file, if there is one. `flags`
// are by setting name. Throws Error(bad_config), which says where the bad setting stands.
Config load_config(const std::map<std::string, std::string>& flags, const std::string& file);

}  // namespace tablesalt
