#pragma once

#include "store/contents.h"

// The two steps by which a store starts. Each throws an Error that names a damaged file.
namespace tablesalt {

// Makes the store if the folder is blank. Throws Error(bad_config) if the options do not fit it.
Catalog open_catalog(DataFolder& folder, const StoreOptions& options);

// Replays the log into contents that have only the catalog, clears away what a crash left, and
// returns those contents. No other thread may use them yet.
Contents& recover(Contents& contents, DataFolder& folder, const StoreOptions& options);

}  // namespace tablesalt
