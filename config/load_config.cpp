#include "config/load_config.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <cstdlib>
#include <ranges>

#include "config/cluster_settings.h"
#include "config/families.h"

namespace tablesalt {
namespace {

struct Given {
  std::string text;
  std::string place;
};

using Givens = std::map<std::string_view, Given>;

toml::table parse_file(const std::string& file) {
  if (std::error_code ignored; std::filesystem::is_directory(file, ignored)) {
    throw Error(Code::bad_config, "{} is a folder, not a config file", file);
  }
  try {
    return toml::parse_file(file);
  } catch (const toml::parse_error& error) {
    const auto line = error.source().begin.line;
    throw Error(Code::bad_config, "{}{}: {}", file, line > 0 ? fmt::format(", line {}", line) : "",
                error.description());
  }
}

void read_file(const std::string& file, Givens& givens, Config& config) {
  for (const auto& [key, value] : parse_file(file)) {
    if (key == "family") {
      config.service.store.retention.families = read_families(value);
      continue;
    }
    const std::string place = fmt::format("{}, line {}", file, key.source().begin.line);
    const auto setting = std::ranges::find(settings(), key.str(), &Setting::name);
    if (setting == settings().end()) {
      throw Error(Code::bad_config, "{}: unknown key {}; the keys are {}, family", place,
                  excerpt(key.str()),
                  fmt::join(settings() | std::views::transform(&Setting::name), ", "));
    }
    if (!value.is_string() && !value.is_integer()) {
      throw Error(Code::bad_config, "{}: {} must be text in quotes, or a whole number", place,
                  key.str());
    }
    givens[setting->name] = {
        value.is_string() ? value.as_string()->get() : std::to_string(value.as_integer()->get()),
        fmt::format("{}: {}", place, key.str())};
  }
}

void take_admin_token(Config& config) {
  const char* const token = std::getenv("TABLESALT_ADMIN_TOKEN");
  if (token == nullptr) {
    return;
  }
  if (!config.service.admin_token.empty()) {
    throw Error(Code::bad_config, "give TABLESALT_ADMIN_TOKEN or admin_token_file, not both");
  }
  // An empty one is a slip in some script, and must not leave the server open.
  try {
    set_admin_token(config, token);
  } catch (const Error& error) {
    throw Error(Code::bad_config, "TABLESALT_ADMIN_TOKEN: {}", error.message());
  }
}

void check_together(const ServiceOptions& service) {
  if (service.admin_token.empty() && !http::is_loopback(service.http.host)) {
    throw Error(Code::bad_config,
                "listen: {} is not a loopback address, so it needs tokens; set "
                "TABLESALT_ADMIN_TOKEN or admin_token_file",
                excerpt(service.http.host));
  }
  if (service.http.tls_certificate.empty() != service.http.tls_key.empty()) {
    throw Error(Code::bad_config, "tls_cert and tls_key go together; give both or neither");
  }
}

}  // namespace

Config load_config(const std::map<std::string, std::string>& flags, const std::string& file) {
  Givens givens;
  Config config;
  if (!file.empty()) {
    read_file(file, givens, config);
  }
  for (const Setting& setting : settings()) {
    const char* const variable = std::getenv(setting.variable().c_str());
    if (const auto flag = flags.find(std::string(setting.name)); flag != flags.end()) {
      givens[setting.name] = {flag->second, setting.flag()};
    } else if (variable != nullptr && *variable != '\0') {
      givens[setting.name] = {variable, setting.variable()};
    }
    if (const auto given = givens.find(setting.name); given != givens.end()) {
      try {
        setting.apply(config, given->second.text);
      } catch (const Error& error) {
        throw Error(Code::bad_config, "{}: {}", given->second.place, error.message());
      }
    }
  }
  take_admin_token(config);
  check_together(config.service);
  check_cluster(config.service);
  return config;
}

}  // namespace tablesalt
