#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <set>

#include "bench/report/markdown.h"
#include "bench/require.h"
#include "bench/server/tablesalt.h"
#include "bench/suite/csv_disk.h"
#include "bench/suite/intake.h"
#include "bench/suite/suites.h"

namespace tablesalt::bench {
namespace {

namespace fs = std::filesystem;

fs::path unpacked_name(const fs::path& file) {
  return file.extension() == ".gz" ? file.stem() : file.filename();
}

// It need not be gzipped.
std::string read_unpacked(const fs::path& file) {
  std::unique_ptr<gzFile_s, int (*)(gzFile)> input(gzopen(file.c_str(), "rb"), gzclose);
  require(input != nullptr, "cannot open {}", file.string());
  std::string content;
  std::array<char, 1 << 16> piece;
  for (int size = 0; (size = gzread(input.get(), piece.data(), piece.size())) > 0;) {
    content.append(piece.data(), size);
  }
  int status = Z_OK;
  const char* message = gzerror(input.get(), &status);
  require(status == Z_OK, "cannot read {}", message);
  return content;
}

std::vector<fs::path> find_files(const fs::path& folder, const std::set<fs::path>& kinds) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() && kinds.contains(unpacked_name(entry.path()).extension())) {
      files.push_back(entry.path());
    }
  }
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
    add_parameter(batch.suffix, "device", unpacked_name(file).stem().string());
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

void measure_json_lines(const std::vector<fs::path>& files, const Options& options) {
  print_heading("Files, each into a store of its own");
  print_columns({"file", "lines", "events stored", "events/s", "MB/s", "CPU, ns an event",
                 "JSON bytes", "disk bytes"});
  for (const fs::path& file : files) {
    measure_file(file, options);
  }
}

void measure_folder(const Files& files, const Options& options) {
  const std::vector<fs::path> json = find_files(files.folder, {".ndjson", ".jsonl"});
  const std::vector<fs::path> csv = find_files(files.folder, {".csv"});
  require(!json.empty() || !csv.empty(),
          "no .ndjson, .jsonl or .csv file, plain or gzipped, is in {}", files.folder.string());
  if (!json.empty()) {
    measure_json_lines(json, options);
  }
  if (!csv.empty()) {
    measure_csv_disk(csv, files, options);
  }
}

}  // namespace

Case files_case(const Files& files) {
  return {"files", [files](const Options& options) { measure_folder(files, options); }};
}

}  // namespace tablesalt::bench
