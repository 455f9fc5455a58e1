#pragma once

#include <string>
#include <vector>

#include "query/output/style.h"
#include "query/scan/row_cells.h"
#include "query/scan/scan.h"

namespace tablesalt {

// The parts of an event in JSON: its text up to its time, its seq unless that is 0, and `,"name":`.
void append_event_lead(Bytes& out, std::string_view device);
void append_event_seq(Bytes& out, uint32_t seq);
void append_event_key(Bytes& out, std::string_view name);

// Writes rows as events, in any format.
class EventText {
 public:
  explicit EventText(Style style) : style_(style) {}

  // Settles the columns, too.
  void write_csv_header(Bytes& out, const Reading& reading);

  // The batch must stay as it is while its rows are written.
  void set_batch(const Batch& batch);
  void set_device(size_t device);
  void write(Bytes& out, size_t row);

 private:
  // What the loop over a row's cells needs of a column, close together.
  struct Field {
    const Type* types;
    const int64_t* bits;
    size_t key_offset;  // of `,"name":` in keys_
    size_t key_size;
    size_t csv_column;
  };

  void write_json(Bytes& out, size_t row);
  void write_csv(Bytes& out, size_t row);

  Style style_;
  std::vector<std::string> csv_fields_;
  bool csv_has_seq_ = false;
  const Batch* batch_ = nullptr;
  RowCells cells_;
  std::vector<Field> fields_;
  Bytes keys_;
  size_t row_room_ = 0;  // enough for any row's fields, but for their text
  Bytes lead_;           // an event's text up to its time
};

}  // namespace tablesalt
