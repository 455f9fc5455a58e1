#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "config/settings.h"

namespace tablesalt {
namespace {

CLI::App* add_serve(CLI::App& app, ServeCommand& command) {
  CLI::App* const serve = app.add_subcommand("serve", "Take and serve events over HTTP");
  serve->footer("Each setting is also a variable (TABLESALT_MAX_BODY) and a TOML key (max_body).");
  serve->add_option("--config", command.config_file, "A TOML file of settings")
      ->type_name("FILE")
      ->envname("TABLESALT_CONFIG");
  for (const Setting& setting : settings()) {
    const auto keep = [&](const std::string& text) {
      command.flags[std::string(setting.name)] = text;
    };
    serve->add_option_function<std::string>(setting.flag(), keep, std::string(setting.help))
        ->type_name(std::string(setting.kind))
        ->take_last();
  }
  serve->add_flag("--demo", command.is_demo, "Serve a simulated fleet from a temporary folder")
      ->excludes("--data");
  return serve;
}

CLI::App* add_import(CLI::App& app, ImportCommand& command) {
  CLI::App* const import = app.add_subcommand("import", "Send CSV or JSON files to a server");
  import->footer("The token, if the server wants one, comes from TABLESALT_TOKEN.");
  const auto add = [&](const char* flag, const char* kind, auto& value, const char* help) {
    return import->add_option(flag, value, help)->type_name(kind)->allow_extra_args(false);
  };
  ImportOptions& options = command.options;
  import->add_option("FILE", command.files, "Plain or gzipped; - is standard input")
      ->type_name("")
      ->required();
  import->add_flag("--dry-run", command.dry_run, "Show the first events, and send nothing");
  add("--url", "URL", command.url, "The server")->capture_default_str();
  add("--ca-file", "FILE", command.ca_file, "Certificates to trust for an https URL");
  add("--device", "ID", options.device, "The device of rows that name none");
  add("--device-column", "C", options.device_column, "The column that names the device")
      ->excludes("--device");
  add("--device-prefix", "TEXT", options.device_prefix, "Goes before every device");
  add("--time-column", "C", options.time_columns, "The time's column; repeat it to join several");
  add("--time-format", "STRPTIME", options.time_format, "CSV: such as '%d/%m/%Y %H:%M'");
  add("--tz", "ZONE", options.zone, "The zone of times with no offset, such as Europe/Berlin");
  add("--encoding", "NAME", options.encoding, "If not UTF-8: windows-1252, UTF-16 and so on");
  add("--missing", "TEXT", options.missing, "CSV: a further cell that means no reading");
  add("--delimiter", "X", options.delimiter, "CSV: the separator, or `tab`");
  add("--decimal", "X", options.decimal, "CSV: the decimal mark, . or ,");
  add("--preset", "NAME", options.preset, "JSON: the system that wrote it, such as chirpstack");
  add("--device-path", "P", options.device_path, "JSON: a pointer to the device");
  add("--ts-path", "P", options.ts_path, "JSON: a pointer to the time");
  add("--fields-path", "P", options.fields_path, "JSON: a pointer to the readings");
  return import;
}

CLI::App* add_verify(CLI::App& app, std::string& folder) {
  CLI::App* const verify =
      app.add_subcommand("verify", "Check every checksum of a stopped store or an unpacked backup");
  verify->add_option("DIR", folder, "The data folder")->required();
  return verify;
}

CLI::App* add_reshard(CLI::App& app, ReshardCommand& command) {
  CLI::App* const reshard =
      app.add_subcommand("reshard", "Copy stores into one new data folder for each shard");
  reshard->add_option("DIR", command.sources, "An unpacked backup of each old shard")->required();
  reshard->add_option("--shards", command.shards, "How many the new cluster will have")
      ->required()
      ->check(CLI::Range(size_t{1}, kMaxShards));
  reshard->add_option("--into", command.into, "A new folder for them, named 0, 1 and so on")
      ->required();
  return reshard;
}

CLI::App* add_detach(CLI::App& app, std::string& folder) {
  CLI::App* const detach = app.add_subcommand(
      "detach", "Make a stopped replica a store that can stand alone or seed a new stream");
  detach->footer("It has only what the replica flushed, so stop that node with SIGTERM first.");
  detach->add_option("DIR", folder, "The data folder")->required();
  return detach;
}

int run(int argc, char** argv) {
  CLI::App app("A fast, durable store for sensor readings.", "tablesalt");
  app.set_version_flag("--version", "tablesalt " TABLESALT_VERSION);
  app.require_subcommand(1);

  ServeCommand to_serve;
  ImportCommand to_import;
  ReshardCommand to_reshard;
  std::string folder;
  int status = 0;
  add_serve(app, to_serve)->callback([&] { status = serve_command(to_serve); });
  add_verify(app, folder)->callback([&] { status = verify_command(folder); });
  add_import(app, to_import)->callback([&] { status = import_command(to_import); });
  add_reshard(app, to_reshard)->callback([&] { status = reshard_command(to_reshard); });
  add_detach(app, folder)->callback([&] { status = detach_command(folder); });
  CLI11_PARSE(app, argc, argv);
  return status;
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
