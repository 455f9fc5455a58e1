#pragma once

#include "cluster/options.h"
#include "http/server.h"
#include "ingest/write_options.h"
#include "query/context.h"
#include "store/options.h"

namespace tablesalt {

struct ServiceOptions {
  StoreOptions store;
  http::ServerOptions http;
  IngestOptions ingest;
  QueryOptions query;
  ClusterOptions cluster;
  std::string admin_token;  // tokens are off without one
  size_t memory_bytes = 512 * MiB;

  // The parts of the memory budget. Writes and reads have their own, so neither starves the other.
  // What is left over is for flushes, compactions and scans at work.
  size_t memtable_bytes() const { return memory_bytes / 32 * 3; }  // each of two
  size_t write_bytes() const { return memory_bytes / 4; }
  size_t read_bytes() const { return memory_bytes / 8 * 3; }
};

}  // namespace tablesalt
