#pragma once

#include "base/bytes.h"
#include "base/time_writer.h"

namespace tablesalt {

enum class Format { json, ndjson, csv };

// How a reply writes its items. For one thread.
struct Style {
  Format format = Format::json;
  TimeWriter times;

  bool is_csv() const { return format == Format::csv; }

  // In JSON every item follows a comma; the reply turns the first into its opening bracket.
  void begin_item(Bytes& out) const {
    if (format == Format::json) {
      out.put(',');
    }
  }
  void end_item(Bytes& out) const {
    if (format != Format::json) {
      out.put('\n');
    }
  }

  void append_time(Bytes& out, Nanos time) {
    char* const to = out.room(TimeWriter::kRoom);
    out.end_at(is_csv() ? times.write(to, time) : times.write_json(to, time));
  }
};

}  // namespace tablesalt
