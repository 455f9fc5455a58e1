#include <CLI/CLI.hpp>

#include <iostream>

#include "bench/plan.h"
#include "tests/support/server_process.h"

int main(int argc, char** argv) try {
  using namespace tablesalt::bench;
  Plan plan;
  Options options{.binary = tablesalt::testing::built_binary()};

  CLI::App app("Measures tablesalt beside VictoriaMetrics, and checks every answer.");
  app.add_option("SUITE", plan.suites, "The suites to run (ingest and queries)");
  app.add_option("--only", plan.only, "Run only these cases")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--files", plan.files.folder,
                 "Measure the JSON Lines and CSV files under this folder")
      ->check(CLI::ExistingDirectory);
  app.add_option("--import", plan.files.import_flags,
                 "Flags of `tablesalt import` for those CSV files: --import='--tz UTC --device a'")
      ->delimiter(' ')
      ->allow_extra_args(false);
  app.add_option("--skip-fields", plan.files.skipped_fields, "Leave these of their columns out")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--chart", plan.chart, "Draw the ratios of ingest and queries in this SVG file");
  app.add_option("--rounds", options.chosen_rounds, "Rounds (3; 1 for the longest cases)")
      ->check(CLI::Range(1, 1000));
  app.add_option("--scale", options.scale, "Multiply the amount of data by this (1)")
      ->check(CLI::Range(0.001, 100.0));
  app.add_flag("--no-peer{false}", options.with_peer, "Leave VictoriaMetrics out");
  app.add_option("--binary", options.binary, "The tablesalt to measure (this build's)")
      ->check(CLI::ExistingFile);
  app.add_option("--scratch", options.scratch, "Where data folders go, on a real disk (/var/tmp)")
      ->check(CLI::ExistingDirectory);
  app.footer("Suites and their cases:\n" + describe_suites());
  CLI11_PARSE(app, argc, argv);

  return run(plan, options) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
