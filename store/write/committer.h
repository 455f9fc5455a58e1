#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "store/contents.h"
#include "store/labels/label_effects.h"
#include "store/log/log_writer.h"
#include "store/write/tablet_load.h"
#include "store/write/tidier.h"

namespace tablesalt {

// Called on the committer's thread: with null once a write is synced and visible, or with why not.
using WriteDone = std::function<void(const Error*)>;

// Group commit. Writers queue up; one thread logs all who wait with one sync, applies their
// mutations and tells them. It also decides when the memtable is frozen, and when writers must
// wait.
class Committer {
 public:
  Committer(const StoreOptions& options, const DataFolder& folder, Contents& contents,
            LogSegments* segments);

  void write(Mutation mutation, WriteDone done);

  // See Store::append.
  void append(std::vector<Mutation> mutations);

  // Freezes the memtable after the writes that are queued, unless it is empty or another is still
  // frozen. Waits for that, and returns any failure.
  std::optional<Error> freeze();

  // Finishes what is queued. If all is flushed then, it leaves an empty log.
  void stop();

  // Why a write would be refused at this moment.
  std::optional<Error> refusal() const;

  size_t active_bytes() const { return active_bytes_; }
  TabletLoad& load() { return load_; }

 private:
  struct Request {
    std::optional<Mutation> mutation;  // or a freeze
    WriteDone done;
    Clock::time_point deadline;
    Position position = 0;         // that it must get, if any
    std::optional<Error> refusal;  // why it is void, though it was logged

    bool is_of_labels() const { return mutation && mutation->kind() == Mutation::Kind::labels; }
    bool is_delete() const { return mutation && mutation->kind() == Mutation::Kind::erase; }
  };

  void enqueue(std::optional<Mutation> mutation, WriteDone done, Position position = 0);
  void run(const std::stop_token& stop);
  bool take_group(std::vector<Request>& group, const std::stop_token& stop);
  void commit(std::span<Request> group);
  std::optional<Mutation> decide_labels(std::span<Request> group, Position first) const;
  void apply(std::span<const Request> group, Position first,
             const std::optional<Mutation>& label_rows) noexcept;
  void make_room(std::span<const Request> group, size_t bytes);
  void wait_for_room(Clock::time_point deadline) const;
  void freeze_memtable();
  void tidy() noexcept;

  const StoreOptions& options_;
  const DataFolder& folder_;
  Contents& contents_;
  LogWriter log_;
  TabletLoad load_;
  Tidier tidier_;
  std::atomic<size_t> active_bytes_;
  std::atomic<Clock::time_point> log_failed_at_ = Clock::time_point::min();
  mutable std::mutex mutex_;
  std::optional<Error> log_failure_;
  std::condition_variable_any queued_;
  std::deque<Request> queue_;
  std::jthread thread_;
};

}  // namespace tablesalt
