#pragma once

#include <string>
#include <vector>

#include "ingest/import/event_sink.h"
#include "ingest/import/number_survey.h"

namespace tablesalt {

// Turns the field cells of a CSV's rows into JSON members.
class CsvFields {
 public:
  CsvFields(const CsvHeader& header, const std::vector<FieldColumn>& columns,
            const ImportOptions& options, EventSink& sink);

  // For a row that fits the header. The result lasts until the next call.
  std::string_view of(const CsvRow& row);

 private:
  struct Field {
    FieldColumn column;
    std::string name;
    Bytes prefix;  // of its value
    bool remarked = false;
  };

  void add_unusual(Field& field, size_t line, std::string_view cell);
  std::optional<std::string> number_in(std::string_view cell, const FieldColumn& column) const;

  const ImportOptions& options_;
  EventSink& sink_;
  std::vector<Field> fields_;
  Bytes json_;
};

}  // namespace tablesalt
