#pragma once

namespace tablesalt::sql {

// The name of a VFS that has only temporary files, and keeps them in SQLite's heap.
//
// With `temp_store = memory` a sort is one list with an allocation for each row. With files SQLite
// sorts 2 MB at a time and merges the results, which are compressed here, so far more rows fit.
const char* temp_files_in_memory();

}  // namespace tablesalt::sql
