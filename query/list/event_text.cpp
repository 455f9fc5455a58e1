#include "query/list/event_text.h"

#include "base/json_text.h"
#include "query/output/csv.h"
#include "query/scan/column_names.h"

namespace tablesalt {
namespace {

// Copies in whole strides, which the compiler inlines. Both sides need that much slack.
constexpr size_t kStride = 16;

char* copy_in_strides(char* to, const char* from, size_t size) {
  size_t done = 0;
  do {
    std::memcpy(to + done, from + done, kStride);
  } while ((done += kStride) < size);
  return to + size;
}

// Runs and memtables know only whether any of their devices has a seq. Where one does, the keys are
// looked at, though not so many that it holds up a large export.
bool may_have_seqs(const Reading& reading) {
  constexpr size_t kMaxBatches = 256;
  Filter keys{reading.filter().selection};
  keys.selection.fields = FieldSet::none();
  if (std::ranges::none_of(reading.extents(keys.selection), &Extent::has_seqs)) {
    return false;
  }
  Scan scan(reading, keys);
  for (size_t batches = 0; const auto batch = scan.next(); ++batches) {
    if (batch->has_seqs() || batches == kMaxBatches) {
      return true;
    }
  }
  return false;
}

}  // namespace

void append_event_lead(Bytes& out, std::string_view device) {
  out.append(R"({"device":)");
  append_json_string(out, device);
  out.append(R"(,"ts":)");
}

void append_event_seq(Bytes& out, uint32_t seq) {
  if (seq != 0) {
    out.append(R"(,"seq":)");
    append_json(out, Value::decimal(seq, 0));
  }
}

void append_event_key(Bytes& out, std::string_view name) {
  out.put(',');
  append_json_string(out, name);
  out.put(':');
}

void EventText::write_csv_header(Bytes& out, const Reading& reading) {
  csv_fields_ = field_names(reading);
  csv_has_seq_ = may_have_seqs(reading);
  out.append(csv_has_seq_ ? "device,ts,seq" : "device,ts");
  end_csv_header(out, csv_fields_);
}

void EventText::set_batch(const Batch& batch) {
  batch_ = &batch;
  cells_ = RowCells(batch);
  fields_.clear();
  keys_.clear();
  for (const Column& column : batch.columns) {
    const size_t start = keys_.size();
    append_event_key(keys_, column.name);
    fields_.push_back({column.types.data(), column.bits.data(), start, keys_.size() - start,
                       index_of(csv_fields_, column.name)});
  }
  keys_.room(kStride);
  row_room_ = keys_.size() + (fields_.size() + 1) * kScalarRoom;
}

void EventText::set_device(size_t device) {
  lead_.clear();
  style_.begin_item(lead_);
  if (style_.is_csv()) {
    append_csv_text(lead_, batch_->device(device));
    lead_.put(',');
  } else {
    append_event_lead(lead_, batch_->device(device));
  }
  lead_.room(kStride);
}

void EventText::write(Bytes& out, size_t row) {
  out.end_at(copy_in_strides(out.room(lead_.size() + kStride), lead_.data(), lead_.size()));
  style_.append_time(out, batch_->times[row]);
  if (style_.is_csv()) {
    write_csv(out, row);
  } else {
    write_json(out, row);
  }
  style_.end_item(out);
}

void EventText::write_json(Bytes& out, size_t row) {
  append_event_seq(out, batch_->seqs[row]);
  const Field* const fields = fields_.data();
  const char* const keys = keys_.data();
  const size_t room = row_room_;
  char* to = out.room(room);
  cells_.for_each(row, [&](size_t column, size_t cell) {
    const Field& field = fields[column];
    const Type type = field.types[cell];
    const int64_t bits = field.bits[cell];
    to = copy_in_strides(to, keys + field.key_offset, field.key_size);
    if (type != Type::text) [[likely]] {
      to = write_scalar(to, type, bits);
    } else {
      out.end_at(to);
      append_json_string(out, batch_->columns[column].value(cell).text);
      to = out.room(room);
    }
  });
  out.end_at(store_at(to, '}'));
}

void EventText::write_csv(Bytes& out, size_t row) {
  if (csv_has_seq_) {
    out.put(',');
    append_json(out, Value::decimal(batch_->seqs[row], 0));
  }
  CsvCells cells(out, csv_fields_.size());
  cells_.for_each(row, [&](size_t column, size_t cell) {
    append_csv(cells.at(fields_[column].csv_column), batch_->columns[column].value(cell));
  });
  cells.finish();
}

}  // namespace tablesalt
