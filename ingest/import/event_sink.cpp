#include "ingest/import/event_sink.h"

#include "base/json_text.h"

namespace tablesalt {

void append_field_name(Bytes& fields, std::string_view name) {
  fields.put(',');
  append_json_string(fields, name);
  fields.put(':');
}

// The device and the time go first, so that they win over any field with a name such as `Device`.
void append_json_line(Bytes& out, const ImportedEvent& event, TimeWriter& times) {
  out.append(R"({"device":)");
  append_json_string(out, event.device);
  out.append(R"(,"ts":)");
  out.end_at(times.write_json(out.room(TimeWriter::kRoom), event.time));
  if (event.seq != 0) {
    out.append(R"(,"seq":)");
    append_json(out, Value::decimal(event.seq, 0));
  }
  out.append(event.fields);
  out.append("}\n");
}

}  // namespace tablesalt
