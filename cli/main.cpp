#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "config/settings.h"

namespace tablesalt {
namespace {

int run(int argc, char** argv) {
  CLI::App app("A fast, durable store for sensor readings.", "tablesalt");
  app.set_version_flag("--version", "tablesalt " TABLESALT_VERSION);
  app.require_subcommand(1);

  std::map<std::string, std::string> flags;
  std::string config_file;
  CLI::App* const serve = app.add_subcommand("serve", "Take and serve events over HTTP");
  serve->footer("Each setting is also a variable (TABLESALT_MAX_BODY) and a TOML key (max_body).");
  serve->add_option("--config", config_file, "A TOML file of settings")
      ->type_name("FILE")
      ->envname("TABLESALT_CONFIG");
  for (const Setting& setting : settings()) {
    const auto keep = [&](const std::string& text) { flags[std::string(setting.name)] = text; };
    serve->add_option_function<std::string>(setting.flag(), keep, std::string(setting.help))
        ->type_name(std::string(setting.kind))
        ->take_last();
  }

  std::string folder;
  CLI::App* const verify =
      app.add_subcommand("verify", "Check every checksum of a stopped store or an unpacked backup");
  verify->add_option("DIR", folder, "The data folder")->required();

  CLI11_PARSE(app, argc, argv);
  return serve->parsed() ? serve_command(flags, config_file) : verify_command(folder);
}

}  // namespace
}  // namespace tablesalt

int main(int argc, char** argv) {
  try {
    return tablesalt::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tablesalt: %s\n", error.what());
    return 1;
  }
}
