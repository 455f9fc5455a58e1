#include "query/sql/heap.h"

#include <malloc.h>
#include <sqlite3.h>

#include <cstdlib>
#include <utility>

namespace tablesalt::sql {
namespace {

thread_local HeapMeter* current_meter = nullptr;

int size_of(void* block) { return static_cast<int>(malloc_usable_size(block)); }

// With the allocator's own word.
ptrdiff_t cost_of(void* block) { return block == nullptr ? 0 : size_of(block) + sizeof(size_t); }

void* reallocate(void* block, int bytes) {
  HeapMeter* const meter = current_meter;
  if (meter == nullptr) {
    return std::realloc(block, bytes);
  }
  const ptrdiff_t before = cost_of(block);
  if (bytes > before && !meter->admit(bytes - before)) {
    return nullptr;
  }
  void* const moved = block == nullptr ? std::malloc(bytes) : std::realloc(block, bytes);
  meter->count(moved == nullptr ? 0 : cost_of(moved) - before);
  return moved;
}

void release(void* block) {
  if (current_meter != nullptr) {
    current_meter->count(-cost_of(block));
  }
  std::free(block);
}

// SQLite takes these only before its first use. Its statistics would cost a lock an allocation.
const bool kMetered = [] {
  sqlite3_mem_methods methods{.xMalloc = [](int bytes) { return reallocate(nullptr, bytes); },
                              .xFree = release,
                              .xRealloc = reallocate,
                              .xSize = size_of,
                              .xRoundup = [](int bytes) { return (bytes + 7) & ~7; },
                              .xInit = [](void*) { return SQLITE_OK; },
                              .xShutdown = [](void*) {}};
  return sqlite3_config(SQLITE_CONFIG_MALLOC, &methods) == SQLITE_OK &&
         sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0) == SQLITE_OK;
}();

}  // namespace

HeapMeter* HeapMeter::current() { return current_meter; }

HeapMeter::Scope::Scope(HeapMeter& meter) : outer_(std::exchange(current_meter, &meter)) {}

HeapMeter::Scope::~Scope() { current_meter = outer_; }

bool heap_is_metered() { return kMetered; }

}  // namespace tablesalt::sql
