#pragma once

#include <gmock/gmock.h>

#include <fstream>
#include <string>
#include <vector>

#include "base/temp_dir.h"
#include "ingest/import/file_import.h"

namespace tablesalt::testing {

// What importing a text gives. An event is "DEVICE TIME[#SEQ],FIELDS", a message "LINE: TEXT".
struct Imported : EventSink {
  explicit Imported(std::string_view text, const ImportOptions& options = {.zone = "UTC"}) {
    const TempDir folder;
    const std::string path = folder.path() / "sample";
    std::ofstream(path) << text;
    const ReadProgress unwatched = [](uint64_t) {};
    FileImport(InputFile(path), options, unwatched).read(*this, unwatched);
  }

  void add(const ImportedEvent& event) final {
    lines.push_back(event.line);
    times.push_back(format_time(event.time));
    events.push_back(fmt::format("{} {}{}{}", event.device, times.back(),
                                 event.seq == 0 ? "" : fmt::format("#{}", event.seq),
                                 event.fields));
  }
  void refuse(size_t line, std::string_view cause) final {
    refusals.push_back(fmt::format("{}: {}", line, cause));
  }
  void remark(size_t line, std::string_view text) final {
    remarks.push_back(fmt::format("{}: {}", line, text));
  }

  std::vector<std::string> events;
  std::vector<size_t> lines;
  std::vector<std::string> times;
  std::vector<std::string> refusals;
  std::vector<std::string> remarks;
};

// The message with which the import of a text stops, or "".
inline std::string stop_of(std::string_view text, const ImportOptions& options = {.zone = "UTC"}) {
  try {
    const Imported imported(text, options);
  } catch (const Error& error) {
    return error.message();
  }
  return "";
}

}  // namespace tablesalt::testing
