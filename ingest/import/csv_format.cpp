#include "ingest/import/csv_format.h"

#include <fmt/format.h>

#include "ingest/device_id.h"
#include "ingest/event_writer.h"
#include "ingest/import/csv_fields.h"
#include "ingest/import/repeated_hour.h"
#include "ingest/import/time_survey.h"

namespace tablesalt {
namespace {

// The first pass looks at this many rows, and at more only while something is open.
constexpr size_t kLeastSurveyedRows = 1000;

struct CsvPlan {
  const ImportOptions& options;
  std::optional<Zone> zone;
  CsvHeader header;
  DateOrder order = DateOrder::year_first;
  std::vector<FieldColumn> fields;
};

// Files that were joined with `cat` repeat their header, and its byte-order mark.
bool repeats_header(const CsvHeader& header, Cells cells) {
  return header.fits(cells) && cells[0].ends_with(header.names[0]) &&
         std::equal(header.names.begin() + 1, header.names.end(), cells.begin() + 1) &&
         cells[header.time_columns[0]].ends_with(header.names[header.time_columns[0]]);
}

const CsvRow* next_data_row(CsvReader& rows, const CsvHeader& header) {
  const CsvRow* row = rows.next();
  while (row != nullptr && (row->line <= header.line || repeats_header(header, row->cells))) {
    row = rows.next();
  }
  return row;
}

// Makes an event of each row.
class RowReader {
 public:
  RowReader(const CsvPlan& plan, EventSink& sink)
      : plan_(plan),
        sink_(sink),
        fields_(plan.header, plan.fields, plan.options, sink),
        repeated_hour_(plan.zone) {}

  void read(const CsvRow& row) {
    ImportedEvent event{.line = row.line};
    if (const auto error = read_key(row.cells, event)) {
      sink_.refuse(row.line, error->message());
      return;
    }
    repeated_hour_.follow(event.device, event.time);
    event.fields = fields_.of(row);
    sink_.add(event);
  }

 private:
  std::optional<Error> read_key(Cells cells, ImportedEvent& event) {
    if (!plan_.header.fits(cells)) {
      return misfit(cells);
    }
    if (auto error = read_device(cells)) {
      return error;
    }
    event.device = device_;
    const auto time = read_time(plan_.header.time_of(cells, joined_));
    if (!time) {
      return time.error();
    }
    event.time = *time;
    const auto seq = plan_.header.seq_column;
    return seq && !cells[*seq].empty() ? read_seq(cells[*seq], event.seq) : std::nullopt;
  }

  Error misfit(Cells cells) const {
    if (cells.empty()) {
      return {Code::bad_event, "a quote is not closed"};
    }
    const size_t names = plan_.header.names.size();
    return {Code::bad_event, "the header has {} columns and this row has {}; {}", names,
            cells.size(),
            cells.size() < names ? "it is cut off, or is no part of the table"
                                 : "a value with the separator in it needs quotes"};
  }

  std::optional<Error> read_device(Cells cells) {
    const auto column = plan_.header.device_column;
    const std::string_view id =
        column && !cells[*column].empty() ? cells[*column] : plan_.options.device;
    if (id.empty()) {
      return Error(Code::bad_device, "the device is missing");
    }
    return check_device(device_.assign(plan_.options.device_prefix).append(id));
  }

  Result<Nanos> read_time(std::string_view text) const {
    if (const auto time = read_standard_time(text, plan_.options, plan_.zone)) {
      return *time;
    }
    const auto iso = read_time_cell(text, plan_.options, plan_.order);
    if (!iso) {
      if (const auto time = plausible_unix_time(text); time && plan_.options.time_format.empty()) {
        return *time;
      }
      return Error(Code::bad_time, "{}", unreadable_time(text, plan_.options));
    }
    const auto parsed = parse_time(iso->text(), {.zone = plan_.zone});
    if (parsed) {
      return parsed->time;
    }
    const auto clock = parse_time(iso->text(), {.zone = cctz::utc_time_zone()});
    if (const auto placed = clock ? repeated_hour_.place(device_, clock->time) : std::nullopt) {
      return *placed;
    }
    return parsed.error();
  }

  const CsvPlan& plan_;
  EventSink& sink_;
  CsvFields fields_;
  RepeatedHour repeated_hour_;
  std::string device_;
  std::string joined_;
};

class CsvFormat : public FileFormat {
 public:
  explicit CsvFormat(CsvPlan plan) : plan_(std::move(plan)) {}

  std::string describe() const override {
    const CsvHeader& header = plan_.header;
    std::vector<std::string> times;
    times.reserve(header.time_columns.size());
    for (const size_t column : header.time_columns) {
      times.push_back(excerpt(header.names[column]));
    }
    return fmt::format(
        "CSV separated by {}, with the header on line {}, the time in {} and the device in {}",
        excerpt({&header.delimiter, 1}), header.line, fmt::join(times, " + "),
        header.device_column ? excerpt(header.names[*header.device_column]) : "--device");
  }

  void read(TextReader& input, EventSink& sink) const override {
    CsvReader rows(input, plan_.header.delimiter);
    RowReader reader(plan_, sink);
    while (const CsvRow* row = next_data_row(rows, plan_.header)) {
      reader.read(*row);
    }
  }

 private:
  CsvPlan plan_;
};

}  // namespace

std::unique_ptr<FileFormat> survey_csv(const InputFile& file, TextReader& input,
                                       const ImportOptions& options, std::optional<Zone> zone) {
  if (!(options.preset + options.device_path + options.ts_path + options.fields_path).empty()) {
    throw Error(Code::bad_parameter,
                "it is not JSON, which presets and paths are for; a CSV takes --device-column and "
                "--time-column");
  }
  const CsvHeader header = find_header(file, options);
  TimeSurvey times(options);
  NumberSurvey numbers(header, options);
  CsvReader rows(input, header.delimiter);
  std::string joined;
  for (size_t seen = 0; seen < kLeastSurveyedRows || !times.settled() || !numbers.settled();) {
    const CsvRow* row = next_data_row(rows, header);
    if (row == nullptr) {
      break;
    }
    if (header.fits(row->cells)) {
      times.see(row->line, header.time_of(row->cells, joined));
      numbers.see(*row);
      ++seen;
    }
  }
  return std::make_unique<CsvFormat>(
      CsvPlan{options, zone, header, times.order(), numbers.columns()});
}

}  // namespace tablesalt
