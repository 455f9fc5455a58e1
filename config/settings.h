#pragma once

#include <span>
#include <string>
#include <string_view>

#include "server/options.h"

namespace tablesalt {

struct Config {
  ServiceOptions service;
  std::string log_level = "info";
};

// One thing that `serve` can be told, by a flag, a variable or a key of the config file.
struct Setting {
  std::string_view name;  // as the key
  std::string_view kind;  // of its value, for the help
  std::string_view help;
  void (*apply)(Config& config, std::string_view text);  // throws an Error about the text

  std::string flag() const;
  std::string variable() const;
};

std::span<const Setting> settings();

// It is no Setting, because a flag would show in the list of processes.
void set_admin_token(Config& config, std::string_view text);

}  // namespace tablesalt
