#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "query/scan/scan.h"
#include "query/sql/heap.h"

namespace tablesalt::sql {

class TableCursor;

// What SQLite's callbacks share while they work for one statement: its reading, its bounds on time
// and memory, and its first failure. Every call into SQLite is made inside a Scope of it.
class Execution final : public HeapMeter {
 public:
  Execution(std::string_view text, Reading& reading, Nanos now);

  static Execution& current() { return static_cast<Execution&>(*HeapMeter::current()); }

  const Reading& reading() const { return reading_; }
  Nanos now() const { return now_; }

  // Whether the statement may have a CAST.
  bool may_cast() const { return may_cast_; }

  // The devices that the caller may see.
  const DeviceSet& visible() const { return visible_; }

  // Runs a callback's work. No exception may cross SQLite, so one is kept, and the result is false.
  template <typename Work>
  bool attempt(Work&& work) noexcept {
    try {
      work();
      return true;
    } catch (const std::exception&) {
      fail(Error::current());
      return false;
    }
  }

  void fail(Error error);
  const std::optional<Error>& failure() const { return failure_; }

  // While it is prepared: a table may be asked for these rows. Once that is over, narrow_reading
  // spares a long reply from keeping a copy of the memtables' other rows.
  void may_read(const Selection& selection, Part part);
  void narrow_reading();

  void add(TableCursor& cursor) { cursors_.push_back(&cursor); }
  void remove(TableCursor& cursor) { std::erase(cursors_, &cursor); }

  // For between SQLite's instructions. Throws if the statement must stop.
  void pulse();

  // A cursor has read more. Throws if the cursors together hold too much.
  void note_read(TableCursor& cursor);

  // See Scan::rest.
  void rest();

  bool admit(size_t bytes) noexcept override;
  void count(ptrdiff_t bytes) noexcept override { heap_bytes_ += bytes; }

 private:
  Reading& reading_;
  Nanos now_;
  bool may_cast_;
  DeviceSet visible_;
  std::optional<Selection> reach_;
  Part reach_part_ = Part::summary;
  bool reads_labels_ = false;
  std::vector<TableCursor*> cursors_;
  std::optional<Error> failure_;
  Clock::time_point detach_time_;
  QueryMemory memory_;
  ptrdiff_t heap_bytes_ = 0;  // below 0 if it frees what the connection had before
  ptrdiff_t held_bytes_ = 0;
};

}  // namespace tablesalt::sql
