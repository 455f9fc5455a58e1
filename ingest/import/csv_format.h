#pragma once

#include <memory>

#include "ingest/import/file_format.h"
#include "ingest/import/options.h"

namespace tablesalt {

// The first pass over a CSV. `input` is at the start of `file`; `options` must outlive the result.
std::unique_ptr<FileFormat> survey_csv(const InputFile& file, TextReader& input,
                                       const ImportOptions& options, std::optional<Zone> zone);

}  // namespace tablesalt
