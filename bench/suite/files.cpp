#include <algorithm>

#include "bench/report/markdown.h"
#include "bench/require.h"
#include "bench/server/tablesalt.h"
#include "bench/suite/intake.h"
#include "bench/suite/suites.h"
#include "bench/workload/gzip.h"

namespace tablesalt::bench {
namespace {

namespace fs = std::filesystem;

fs::path unpacked_name(const fs::path& file) {
  return file.extension() == ".gz" ? file.stem() : file.filename();
}

std::vector<fs::path> find_event_files(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    fs::path kind = unpacked_name(entry.path()).extension();
    if (entry.is_regular_file() && (kind == ".ndjson" || kind == ".jsonl")) {
      files.push_back(entry.path());
    }
  }
  require(!files.empty(), "no .ndjson or .jsonl file, plain or gzipped, is in {}", folder.string());
  std::ranges::sort(files);
  return files;
}

// Lines that share a device and a time merge, so fewer events may be stored than were sent.
void measure_file(const fs::path& file, const Options& options) {
  std::string text = read_unpacked(file);
  std::vector<std::string_view> lines = split_lines(text);
  require(!lines.empty(), "{} is empty", file.string());
  std::vector<Batch> batches = pack_lines(lines);
  for (Batch& batch : batches) {
    batch.device = unpacked_name(file).stem();
  }
  Samples rate;
  Samples cpu_ns;
  Samples stored;
  Samples disk_bytes;
  for (int round = 0; round < options.rounds(); ++round) {
    Tablesalt server(options);
    Intake intake = measure_intake(server, batches);
    rate.add(intake.events_per_second);
    cpu_ns.add(intake.cpu_ns_per_event);
    size_t events = server.count_events();
    require(events > 0 && events <= lines.size(), "{} lines became {} events", lines.size(),
            events);
    stored.add(events);
    disk_bytes.add(settled_disk_bytes(server));
  }
  double line_mb = static_cast<double>(text.size()) / static_cast<double>(lines.size()) / 1e6;
  print_row({file.filename(), figure(lines.size()), stored.summary(), rate.summary(),
             figure(rate.median() * line_mb), figure(cpu_ns.median()), figure(text.size()),
             figure(disk_bytes.median())});
}

}  // namespace

Case files_case(const fs::path& folder) {
  return {"files", [folder](const Options& options) {
            std::vector<fs::path> files = find_event_files(folder);
            print_heading("Files, each into a store of its own");
            print_columns({"file", "lines", "events stored", "events/s", "MB/s", "CPU, ns an event",
                           "JSON bytes", "disk bytes"});
            for (const fs::path& file : files) {
              measure_file(file, options);
            }
          }};
}

}  // namespace tablesalt::bench
