#include "store/batch/merge.h"

#include <algorithm>

namespace tablesalt {

void Merge::add(std::unique_ptr<Source> source, Key from) {
  Cursor& cursor = *cursors_.emplace_back(
      std::make_unique<Cursor>(Cursor{std::move(source), cursors_.size(), std::move(from)}));
  cursor.key = cursor.unread.view();
  push(cursor);
}

std::optional<Batch> Merge::next(Batches wanted) {
  // A full batch still takes the repeats of its last key, which would otherwise come out twice.
  while (!heap_.empty() && (gather_.empty() || gather_.has_room_for(heap_.front()->key.device) ||
                            heap_.front()->key <= gather_.last_key())) {
    Cursor& cursor = pop();
    if (!cursor.batch) {
      if (!read(cursor)) {
        continue;
      }
    } else if (leads_with_whole_batch(cursor, wanted)) {
      Batch whole = std::move(*cursor.batch);
      release(cursor);
      push(cursor);
      return whole;
    } else {
      gather_rows(cursor);
    }
    push(cursor);
  }
  if (gather_.empty()) {
    return std::nullopt;
  }
  for (Cursor* cursor : heap_) {
    cursor->gather_input.reset();
  }
  return gather_.finish();
}

Merge::Cursor& Merge::pop() {
  std::ranges::pop_heap(heap_, later);
  Cursor& cursor = *heap_.back();
  heap_.pop_back();
  return cursor;
}

// Over many windows of history, each device visits every input in turn. The input that has just had
// its turn is the one needed last, so that is the one to drop when memory is short.
void Merge::push(Cursor& cursor) {
  if (cursor.batch && held_bytes_ > kMaxHeldBytes && !heap_.empty() &&
      cursor.key.device > heap_.front()->key.device) {
    cursor.unread = cursor.key;
    release(cursor);
  }
  heap_.push_back(&cursor);
  std::ranges::push_heap(heap_, later);
}

bool Merge::read(Cursor& cursor) {
  auto batch = cursor.source->read(cursor.unread);
  if (!batch) {
    cursor.source.reset();
    return false;
  }
  cursor.batch = std::make_shared<Batch>(std::move(*batch));
  cursor.batch_bytes = cursor.batch->memory_bytes();
  held_bytes_ += cursor.batch_bytes;
  cursor.device = 0;
  cursor.row = 0;
  cursor.key = cursor.batch->first_key();
  return true;
}

void Merge::release(Cursor& cursor) {
  held_bytes_ -= cursor.batch_bytes;
  cursor.batch.reset();
  cursor.gather_input.reset();
  cursor.key = cursor.unread.view();
}

// Such a batch can be handed on without a copy.
bool Merge::leads_with_whole_batch(const Cursor& cursor, Batches wanted) const {
  return gather_.empty() && cursor.row == 0 &&
         (wanted == Batches::any || cursor.batch->size() >= kBatchRows / 2 ||
          cursor.batch_bytes >= kBatchWeight / 2) &&
         (heap_.empty() || cursor.batch->last_key() < heap_.front()->key);
}

// Takes the current row, and the device's further rows that come before every other input's.
void Merge::gather_rows(Cursor& cursor) {
  const Batch& batch = *cursor.batch;
  const size_t device_end = batch.rows_of(cursor.device).end;
  size_t end = device_end;
  if (!heap_.empty() && heap_.front()->key.device == cursor.key.device) {
    const KeyView rival = heap_.front()->key;
    end = cursor.row + 1;
    while (end < device_end && batch.times[end] < rival.time) {
      ++end;
    }
  }
  if (!cursor.gather_input) {
    cursor.gather_input = gather_.open(cursor.batch, cursor.row, cursor.rank);
  }
  cursor.row += gather_.take(*cursor.gather_input, cursor.key.device, end - cursor.row);
  if (cursor.row == batch.size()) {
    release(cursor);
    return;
  }
  cursor.device += cursor.row == device_end ? 1 : 0;
  cursor.key = batch.key(cursor.device, cursor.row);
}

}  // namespace tablesalt
