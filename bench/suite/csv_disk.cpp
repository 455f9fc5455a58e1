#include "bench/suite/csv_disk.h"

#include <fmt/core.h>

#include "bench/load/batches.h"
#include "bench/load/probe.h"
#include "bench/report/markdown.h"
#include "bench/require.h"
#include "bench/suite/intake.h"
#include "bench/suite/sides.h"
#include "bench/workload/exported.h"

namespace tablesalt::bench {
namespace {

History numbers_in(const std::vector<std::filesystem::path>& csv, const Files& files,
                   const Options& options) {
  std::vector<std::string> arguments = files.import_flags;
  arguments.insert(arguments.end(), csv.begin(), csv.end());
  const Tablesalt server(options);
  server.import(arguments);
  return exported_numbers(server.get("/v1/events?format=ndjson&order=time&time_format=ms"),
                          files.skipped_fields);
}

}  // namespace

void measure_csv_disk(const std::vector<std::filesystem::path>& csv, const Files& files,
                      const Options& options) {
  const History numbers = numbers_in(csv, files, options);
  Probe everything({.from = Time::min(), .to = Time::max()}, numbers);
  require(everything.values() > 0, "the CSV files hold no numbers");
  print_heading(fmt::format("Disk for the {} numbers in {} CSV files, compacted",
                            figure(everything.values()), csv.size()));
  Comparison table;
  for (Side side : sides(options)) {
    const auto server = start_server(side, options);
    post_batches(*server, build_workload(numbers, encoding_for(side), Time::min()).batches);
    server->make_visible();
    everything.ask(*server);
    const double bytes = settled_disk_bytes(*server);
    table.add(side, Kind::kCost, "disk, bytes", bytes);
    table.add(side, Kind::kCost, "disk, bytes a value",
              bytes / static_cast<double>(everything.values()));
  }
  table.print();
}

}  // namespace tablesalt::bench
