#pragma once

#include <string>

#include "ingest/import/event_sink.h"
#include "ingest/import/text_reader.h"

namespace tablesalt {

// How one file is read. Making one is the first pass, which settles what the file leaves open or
// throws an Error that names the flag that would.
class FileFormat {
 public:
  virtual ~FileFormat() = default;

  // What was settled, for a person.
  virtual std::string describe() const = 0;

  // The second pass. An event's seq is the file's own, or 0.
  virtual void read(TextReader& input, EventSink& sink) const = 0;
};

}  // namespace tablesalt
