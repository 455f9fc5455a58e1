#include "ingest/import/json_format.h"

#include <boost/algorithm/string/replace.hpp>

#include "base/json_text.h"
#include "ingest/import/piece_parser.h"
#include "ingest/import/repeated_hour.h"
#include "ingest/import/time_survey.h"

namespace tablesalt {
namespace {

// A column of JSON is a key of each event.
std::string pointer_or_column(const std::string& pointer, const std::string& column) {
  if (!pointer.empty() || column.empty()) {
    return pointer;
  }
  return "/" + boost::replace_all_copy(boost::replace_all_copy(column, "~", "~0"), "/", "~1");
}

WriteOptions write_options_of(const ImportOptions& options) {
  if (!options.time_format.empty() || options.time_columns.size() > 1) {
    throw Error(Code::bad_parameter,
                "it is JSON, whose time is one key in RFC 3339 or Unix time; --time-format and "
                "several --time-column are for CSV");
  }
  const std::string time_column = options.time_columns.empty() ? "" : options.time_columns[0];
  Parameters parameters;
  const auto give = [&](const char* name, const std::string& value) {
    if (!value.empty()) {
      parameters.add(name, value);
    }
  };
  give("device", options.device);
  give("tz", options.zone);
  give("device_path", pointer_or_column(options.device_path, options.device_column));
  give("ts_path", pointer_or_column(options.ts_path, time_column));
  give("fields_path", options.fields_path);
  give("device_prefix", options.device_prefix);
  // How far ahead a time may be is for the server to say.
  WriteOptions write =
      WriteOptions::take_from(parameters, {.max_future = kDusk}, wall_time(), options.preset);
  write.require_time = true;
  return write;
}

// Passes on the events of a file.
class EventReader {
 public:
  EventReader(const WriteOptions& options, EventSink& sink)
      : parser_(options), repeated_hour_(options.time.zone), sink_(sink) {}

  void read(JsonCutter& pieces) {
    for (;;) {
      if (const auto events = parser_.take_lines(pieces, lines_)) {
        add_events(*events, false);
      } else if (const auto piece = pieces.next()) {
        read(*piece);
      } else {
        return;
      }
    }
  }

 private:
  void read(const JsonPiece& piece) {
    const Parsed parsed = parser_.parse(piece);
    if (const auto clocks = parser_.clock_times(parsed); clocks && all_repeated(*clocks)) {
      lines_.assign(clocks->events(), piece.line);
      add_events(*clocks, true);
      return;
    }
    lines_.assign(parsed.mutation.events(), piece.line);
    add_events(parsed.mutation, false);
    for (size_t i = 0; i < parsed.tally.rejected; ++i) {
      sink_.refuse(piece.line, i < parsed.refusals.size() ? parsed.refusals[i].error.what()
                                                          : "a further event is refused");
    }
  }

  bool all_repeated(const Mutation& clocks) const {
    bool all = true;
    clocks.for_each_event([&](std::string_view device, EventRecord record) {
      all = all && repeated_hour_.place(device, record.time());
    });
    return all;
  }

  void add_events(const Mutation& mutation, bool in_repeated_hour) {
    set_names(mutation.name_list());
    auto line = lines_.begin();
    mutation.for_each_event([&](std::string_view device, EventRecord record) {
      const Nanos time =
          in_repeated_hour ? *repeated_hour_.place(device, record.time()) : record.time();
      repeated_hour_.follow(device, time);
      sink_.add({*line++, device, time, record.seq(), fields_of(record)});
    });
  }

  void set_names(const std::vector<std::string_view>& names) {
    prefixes_.resize(names.size());
    for (size_t i = 0; i < names.size(); ++i) {
      prefixes_[i].clear();
      append_field_name(prefixes_[i], names[i]);
    }
  }

  std::string_view fields_of(EventRecord record) {
    fields_.clear();
    record.for_each_cell([&](uint32_t field, const Value& value) {
      fields_.append(prefixes_[field].view());
      append_json(fields_, value);
    });
    return fields_.view();
  }

  PieceParser parser_;
  RepeatedHour repeated_hour_;
  EventSink& sink_;
  std::vector<size_t> lines_;    // of the events at hand
  std::vector<Bytes> prefixes_;  // of their values, by field
  Bytes fields_;
};

class JsonFormat : public FileFormat {
 public:
  // In a SenML pack, each record leans on those before it.
  explicit JsonFormat(const ImportOptions& options)
      : options_(write_options_of(options)), whole_arrays_(options.preset == "senml") {}

  void survey(TextReader& input) const {
    JsonCutter pieces(input, whole_arrays_);
    PieceParser parser(options_);
    bool any_read = false;
    std::string first_refusal;
    // Without a zone, every time must be seen to have an offset.
    for (std::vector<size_t> lines; !any_read || !options_.time.zone;) {
      if (parser.take_lines(pieces, lines)) {
        any_read = true;
        continue;
      }
      const auto piece = pieces.next();
      if (!piece) {
        break;
      }
      const Parsed parsed = parser.parse(*piece);
      if (parser.clock_times(parsed)) {
        if (!options_.time.zone) {
          throw zone_needed(piece->line);
        }
        any_read = true;
      }
      any_read = any_read || parsed.tally.accepted > 0;
      if (first_refusal.empty() && !parsed.refusals.empty()) {
        first_refusal = fmt::format("line {}: {}", piece->line, parsed.refusals[0].error.message());
      }
    }
    if (!any_read && !first_refusal.empty()) {
      throw Error(Code::bad_event,
                  "no event can be read; see --device, --device-path, --ts-path and --preset. "
                  "The first is on {}",
                  first_refusal);
    }
  }

  std::string describe() const override { return "JSON"; }

  void read(TextReader& input, EventSink& sink) const override {
    JsonCutter pieces(input, whole_arrays_);
    EventReader(options_, sink).read(pieces);
  }

 private:
  WriteOptions options_;
  bool whole_arrays_;
};

}  // namespace

std::unique_ptr<FileFormat> survey_json(TextReader& input, const ImportOptions& options) {
  auto format = std::make_unique<JsonFormat>(options);
  format->survey(input);
  return format;
}

}  // namespace tablesalt
