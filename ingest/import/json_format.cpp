#include "ingest/import/json_format.h"

#include <boost/algorithm/string/replace.hpp>

#include "base/json_text.h"
#include "ingest/import/json_cutter.h"
#include "ingest/import/repeated_hour.h"
#include "ingest/import/time_survey.h"
#include "ingest/json_body.h"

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

// Parses a piece at a time, so that each event and each refusal has its line.
class PieceParser {
 public:
  explicit PieceParser(const WriteOptions& options) : options_(options), as_utc_(options) {
    as_utc_.time.zone = cctz::utc_time_zone();
  }

  Parsed parse(const JsonPiece& piece) {
    if (!piece.fault.empty()) {
      return refused(Error(Code::bad_json, "{}", piece.fault));
    }
    body_.clear();
    body_.append(piece.text);
    // On one line, a fault is a refusal that shows the text.
    std::replace(body_.data(), body_.data() + body_.size(), '\n', ' ');
    try {
      return parse_json_body(body_, options_, stamper_);
    } catch (const Error& error) {
      return refused(error);
    }
  }

  // If the last piece was refused only for where its local times fall, its events at those clock
  // times in UTC.
  std::optional<Mutation> clock_times(const Parsed& last) {
    if (!last.causes.contains(Code::bad_time)) {
      return std::nullopt;
    }
    Parsed again = parse_json_body(body_, as_utc_, stamper_);
    return again.tally.rejected == 0 ? std::optional(std::move(again.mutation)) : std::nullopt;
  }

 private:
  static Parsed refused(const Error& error) {
    return {MutationBuilder().finish(), {.rejected = 1}, {{0, error}}};
  }

  const WriteOptions& options_;
  WriteOptions as_utc_;
  Stamper stamper_;
  Bytes body_;
};

// Passes on the events of each piece.
class PieceReader {
 public:
  PieceReader(const WriteOptions& options, EventSink& sink)
      : parser_(options), repeated_hour_(options.time.zone), sink_(sink) {}

  void read(const JsonPiece& piece) {
    const Parsed parsed = parser_.parse(piece);
    if (const auto clocks = parser_.clock_times(parsed); clocks && all_repeated(*clocks)) {
      add_events(piece.line, *clocks, true);
      return;
    }
    add_events(piece.line, parsed.mutation, false);
    for (size_t i = 0; i < parsed.tally.rejected; ++i) {
      sink_.refuse(piece.line, i < parsed.refusals.size() ? parsed.refusals[i].error.what()
                                                          : "a further event is refused");
    }
  }

 private:
  bool all_repeated(const Mutation& clocks) const {
    bool all = true;
    clocks.for_each_event([&](std::string_view device, EventRecord record) {
      all = all && repeated_hour_.place(device, record.time());
    });
    return all;
  }

  void add_events(size_t line, const Mutation& mutation, bool in_repeated_hour) {
    names_ = mutation.name_list();
    mutation.for_each_event([&](std::string_view device, EventRecord record) {
      const Nanos time =
          in_repeated_hour ? *repeated_hour_.place(device, record.time()) : record.time();
      repeated_hour_.follow(device, time);
      sink_.add({line, device, time, record.seq(), fields_of(record)});
    });
  }

  std::string_view fields_of(EventRecord record) {
    fields_.clear();
    record.for_each_cell([&](uint32_t field, const Value& value) {
      append_field_name(fields_, names_[field]);
      append_json(fields_, value);
    });
    return fields_.view();
  }

  PieceParser parser_;
  RepeatedHour repeated_hour_;
  EventSink& sink_;
  std::vector<std::string_view> names_;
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
    for (auto piece = pieces.next(); piece && !(any_read && options_.time.zone);
         piece = pieces.next()) {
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
    PieceReader reader(options_, sink);
    while (const auto piece = pieces.next()) {
      reader.read(*piece);
    }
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
