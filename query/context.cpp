#include "query/context.h"

#include "base/limits.h"

namespace tablesalt {

void QueryContext::check() const {
  if (abandoned_.load(std::memory_order_relaxed)) {
    throw Error(Code::cancelled, "the client hung up");
  }
  if (Clock::now() > deadline_) {
    throw Error(Code::query_timeout,
                "the query ran past query_timeout ({:g} s); narrow it with from and to, device or "
                "prefix, or fields",
                std::chrono::duration<double>(timeout_).count());
  }
}

void QueryMemory::hold(size_t bytes, std::string_view advice) {
  if (context_.held_bytes_ - reservation_.bytes() + bytes > context_.memory_share()) {
    throw Error(Code::query_memory, "the query needs more than its {} MiB share of memory; {}",
                context_.memory_share() / MiB, advice);
  }
  if (!try_hold(bytes)) {
    throw Error(Code::overloaded, "other queries are using all the memory; try again");
  }
}

bool QueryMemory::hold_if_spare(size_t bytes) {
  const MemoryBudget& budget = context_.memory_;
  return budget.used() - reservation_.bytes() + bytes <= budget.limit() / 2 && try_hold(bytes);
}

void QueryMemory::count(size_t bytes) {
  context_.held_bytes_ += bytes - reservation_.bytes();
  reservation_.resize(bytes);
}

bool QueryMemory::try_hold(size_t bytes) {
  const size_t before = reservation_.bytes();
  if (!reservation_.try_resize(bytes)) {
    return false;
  }
  context_.held_bytes_ += bytes - before;
  return true;
}

}  // namespace tablesalt
