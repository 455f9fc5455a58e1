#pragma once

#include <memory>
#include <string>

#include "ingest/import/file_format.h"
#include "ingest/import/options.h"

namespace tablesalt {

// The events of one CSV or JSON file of any size. See docs/import.md.
class FileImport {
 public:
  // Makes the first pass. Throws an Error if the file is damaged, or if it can be read in more than
  // one way; that one names the flag that settles it. `options` must outlive this object.
  FileImport(InputFile file, const ImportOptions& options, const ReadProgress& progress);

  const InputFile& file() const { return file_; }

  // How the file is read, for a person.
  std::string describe() const { return format_->describe(); }

  void read(EventSink& sink, const ReadProgress& progress) const;

 private:
  InputFile file_;
  const ImportOptions& options_;
  std::unique_ptr<FileFormat> format_;
};

}  // namespace tablesalt
