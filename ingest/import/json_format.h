#pragma once

#include <memory>

#include "ingest/import/file_format.h"
#include "ingest/import/options.h"

namespace tablesalt {

// The first pass over JSON or JSON Lines.
std::unique_ptr<FileFormat> survey_json(TextReader& input, const ImportOptions& options);

}  // namespace tablesalt
