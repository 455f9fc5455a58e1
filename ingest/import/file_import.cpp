#include "ingest/import/file_import.h"

#include <filesystem>

#include "ingest/import/csv_format.h"
#include "ingest/import/json_format.h"
#include "ingest/import/seq_table.h"
#include "ingest/import/text_cursor.h"

namespace tablesalt {
namespace {

std::string_view after_space(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

// A CSV's title may start with a bracket too, but not with one that opens an array of events.
bool starts_as_json(std::string_view text) {
  text = after_space(text);
  while (text.starts_with('[')) {
    text = after_space(text.substr(1));
  }
  return text.starts_with('{') || text.starts_with(']');
}

bool is_named_as_json(std::filesystem::path path) {
  if (same_letters(path.extension().native(), ".gz")) {
    path = path.stem();
  }
  return std::ranges::any_of(std::array{".json", ".jsonl", ".ndjson"}, [&](const char* extension) {
    return same_letters(path.extension().native(), extension);
  });
}

std::optional<Zone> zone_of(const ImportOptions& options) {
  if (options.zone.empty()) {
    return std::nullopt;
  }
  const auto zone = load_zone(options.zone);
  if (!zone) {
    throw Error(Code::bad_parameter, "--tz: {}", zone.error().message());
  }
  return *zone;
}

// Gives a seq to each event that has none of its own.
class Sequencer : public EventSink {
 public:
  explicit Sequencer(EventSink& next) : next_(next) {}

  void add(const ImportedEvent& event) override {
    ImportedEvent numbered = event;
    numbered.seq = event.seq != 0 ? event.seq : table_.seq_of(event);
    next_.add(numbered);
  }
  void refuse(size_t line, std::string_view cause) override { next_.refuse(line, cause); }
  void remark(size_t line, std::string_view text) override { next_.remark(line, text); }

 private:
  EventSink& next_;
  SeqTable table_;
};

}  // namespace

FileImport::FileImport(InputFile file, const ImportOptions& options, const ReadProgress& progress)
    : file_(std::move(file)), options_(options) {
  const auto zone = zone_of(options);
  TextReader input(file_, options.encoding, progress);
  if (after_space(input.text()).empty() && !input.read_more()) {
    throw Error(Code::bad_event, "it is empty");
  }
  format_ = starts_as_json(input.text()) || is_named_as_json(file_.path())
                ? survey_json(input, options)
                : survey_csv(file_, input, options, zone);
  input.check_rest();
}

void FileImport::read(EventSink& sink, const ReadProgress& progress) const {
  TextReader input(file_, options_.encoding, progress);
  Sequencer sequencer(sink);
  format_->read(input, sequencer);
}

}  // namespace tablesalt
