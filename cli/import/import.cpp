#include <csignal>
#include <cstdlib>
#include <future>

#include "base/limits.h"
#include "cli/commands.h"
#include "cli/import/batch_sender.h"
#include "cli/import/import_report.h"
#include "ingest/import/file_import.h"

namespace tablesalt {
namespace {

constexpr size_t kBatchBytes = 1 * MiB;
constexpr size_t kPreviewedEvents = 10;

std::string name_of(const std::string& path) { return path == "-" ? "standard input" : path; }

struct Counts {
  size_t stored = 0;
  size_t refused = 0;
};

// Where one file's events go.
class FileSink : public EventSink {
 public:
  FileSink(const FileImport& source, ImportReport& report, Counts& counts)
      : name_(name_of(source.file().path())), report_(report), counts_(counts) {}

  void refuse(size_t line, std::string_view cause) override {
    ++counts_.refused;
    remark(line, cause);
  }
  void remark(size_t line, std::string_view text) override { report_.say(name_, line, text); }

 protected:
  std::string name_;
  ImportReport& report_;
  Counts& counts_;
  TimeWriter times_;
};

// Prints the first events, and counts them all.
class Preview : public FileSink {
 public:
  Preview(const FileImport& source, ImportReport& report, Counts& counts)
      : FileSink(source, report, counts) {
    report.say(fmt::format("{}: {}", name_, source.describe()));
  }

  void add(const ImportedEvent& event) override {
    ++counts_.stored;
    if (seen_++ < kPreviewedEvents) {
      Bytes line;
      append_json_line(line, event, times_);
      report_.clear_progress();
      fmt::print("{}", line.view());
    }
  }

 private:
  size_t seen_ = 0;
};

// Fills one batch while the one before it is sent. With no more under way, they arrive in order.
class Upload : public FileSink {
 public:
  Upload(const FileImport& source, ImportReport& report, Counts& counts, BatchSender& sender)
      : FileSink(source, report, counts), sender_(sender) {}

  void add(const ImportedEvent& event) override {
    append_json_line(filling_.body, event, times_);
    filling_.lines.push_back(event.line);
    if (filling_.body.size() >= kBatchBytes) {
      send();
    }
  }

  void finish() {
    if (!filling_.lines.empty()) {
      send();
    }
    await_delivery();
  }

 private:
  void send() {
    await_delivery();
    std::swap(filling_, sending_);
    filling_.body.clear();
    filling_.lines.clear();
    delivery_ = std::async(std::launch::async, [this] { return sender_.send(sending_); });
  }

  void await_delivery() {
    if (!delivery_.valid()) {
      return;
    }
    const Delivery delivery = delivery_.get();
    counts_.stored += delivery.stored;
    for (const auto& [line, cause] : delivery.refused) {
      refuse(line, cause);
    }
  }

  BatchSender& sender_;
  EventBatch filling_;
  EventBatch sending_;
  std::future<Delivery> delivery_;  // last, so that it is waited for before the batch goes
};

// Every file has its first pass before anything is sent.
std::vector<FileImport> survey(const ImportCommand& command, ImportReport& report) {
  std::vector<FileImport> sources;
  for (const std::string& path : command.files) {
    try {
      InputFile file(path);
      const auto progress = [&, size = file.size()](uint64_t done) {
        report.show_progress(done, size);
      };
      sources.emplace_back(std::move(file), command.options, progress);
    } catch (const Error& error) {
      throw Error(error.code(), "nothing was sent: {}: {}", name_of(path), error.message());
    }
  }
  return sources;
}

// Calls read(source, progress) for each file, under one bar.
template <typename Read>
void read_each(const std::vector<FileImport>& sources, ImportReport& report, Read&& read) {
  uint64_t total = 0;
  for (const FileImport& source : sources) {
    total += source.file().size();
  }
  for (uint64_t before = 0; const FileImport& source : sources) {
    read(source, [&](uint64_t done) { report.show_progress(before + done, total); });
    before += source.file().size();
  }
  report.clear_progress();
}

Counts preview(const ImportCommand& command, ImportReport& report) {
  Counts counts;
  read_each(survey(command, report), report,
            [&](const FileImport& source, const ReadProgress& progress) {
              Preview sink(source, report, counts);
              source.read(sink, progress);
            });
  return counts;
}

Counts upload(const ImportCommand& command, ImportReport& report) {
  std::signal(SIGPIPE, SIG_IGN);
  const char* const token = std::getenv("TABLESALT_TOKEN");
  BatchSender sender(command.url, command.ca_file, token != nullptr ? token : "",
                     [&](std::string_view why) { report.say(fmt::format("{}; retrying", why)); });
  Counts counts;
  read_each(survey(command, report), report,
            [&](const FileImport& source, const ReadProgress& progress) {
              try {
                Upload sink(source, report, counts, sender);
                source.read(sink, progress);
                sink.finish();
              } catch (const Error& error) {
                throw Error(error.code(),
                            "{}\nStopped in {} with {} events stored. It is safe to import again.",
                            error.message(), name_of(source.file().path()), counts.stored);
              }
            });
  return counts;
}

}  // namespace

int import_command(const ImportCommand& command) {
  ImportReport report;
  const Counts counts = command.dry_run ? preview(command, report) : upload(command, report);
  fmt::print("{} {} event{}, {} refused\n", command.dry_run ? "would import" : "imported",
             counts.stored, counts.stored == 1 ? "" : "s", counts.refused);
  return counts.refused == 0 ? 0 : 1;
}

}  // namespace tablesalt
