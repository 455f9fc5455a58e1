#include "ingest/import/seq_table.h"

namespace tablesalt {
namespace {

constexpr size_t kMaxSpans = 800'000;
constexpr size_t kBlockEntries = 64 * KiB;
constexpr size_t kBlockBytes = kBlockEntries * sizeof(SpillTable::Entry);

uint64_t key_of(uint64_t first, uint64_t second) {
  return stable_hash({reinterpret_cast<const char*>(&first), sizeof first}, second) | 1;
}

}  // namespace

uint32_t SeqTable::seq_of(const ImportedEvent& event) {
  const uint64_t device = stable_hash(event.device);
  const uint64_t key = key_of(event.time, device);
  const Entry as_first{key, stable_hash(event.fields, key), 1};
  if (extends_span(device, event.time)) {
    defer(as_first);
    return 0;
  }
  enter_deferred();
  const auto first = table_.find(key);
  if (!first) {
    table_.put(as_first);
    return 0;
  }
  if (first->content == as_first.content) {
    return 0;
  }
  const uint64_t own_key = key_of(as_first.content, key);
  if (const auto repeated = table_.find(own_key)) {
    return repeated->count;
  }
  table_.put({own_key, 0, first->count});
  table_.put({key, first->content, first->count + 1});
  return first->count;
}

bool SeqTable::extends_span(uint64_t device, Nanos time) {
  if (spans_.size() == kMaxSpans && !spans_.contains(device)) {
    return false;
  }
  TimeSpan& span = spans_[device];
  const bool outside = time < span.first || time > span.last;
  span.cover({time, time});
  return outside;
}

void SeqTable::defer(const Entry& entry) {
  deferred_.push_back(entry);
  if (deferred_.size() == kBlockEntries) {
    if (!deferred_file_) {
      deferred_file_.emplace();
    }
    deferred_file_->write(deferred_blocks_++ * kBlockBytes, std::as_bytes(std::span(deferred_)));
    deferred_.clear();
  }
}

void SeqTable::enter_deferred() {
  while (true) {
    for (const Entry& entry : deferred_) {
      table_.put(entry);
    }
    deferred_.clear();
    if (deferred_blocks_ == 0) {
      return;
    }
    deferred_.resize(kBlockEntries);
    deferred_file_->read(--deferred_blocks_ * kBlockBytes,
                         std::as_writable_bytes(std::span(deferred_)));
  }
}

}  // namespace tablesalt
