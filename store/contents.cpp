#include "store/contents.h"

namespace tablesalt {

Contents::Contents(DataFolder& folder, Catalog catalog, const StoreOptions& options)
    : folder_(folder),
      rules_(options.retention.empty() ? nullptr : std::make_shared<Retention>(options.retention)),
      clock_(options.clock),
      pages_(std::make_shared<PagePool>(options.memtable_bytes)),
      active_(std::make_shared<Memtable>(catalog.tablets.size(), pages_)) {
  catalog.adopt_rules(options.retention.fingerprint());
  state_.stored_bytes = catalog.bytes();
  state_.snapshot.position = catalog.flushed;
  state_.snapshot.active = active_;
  state_.snapshot.catalog = std::make_shared<const Catalog>(std::move(catalog));
}

Contents::State Contents::state() const {
  const std::lock_guard lock(mutex_);
  return state_;
}

Snapshot Contents::snapshot() const {
  std::unique_lock lock(mutex_);
  Snapshot now = state_.snapshot;
  lock.unlock();
  now.expiry = expiry();
  return now;
}

Contents::State Contents::wait(const std::function<bool(const State&)>& ready,
                               Clock::time_point deadline, const std::stop_token& stop) const {
  std::unique_lock lock(mutex_);
  changed_.wait_until(lock, stop, deadline, [&] { return ready(state_); });
  return state_;
}

void Contents::update(const std::function<void(State&)>& change) {
  Snapshot before;  // so that what the change drops is freed outside the lock
  const std::lock_guard lock(mutex_);
  before = state_.snapshot;
  change(state_);
  changed_.notify_all();
}

void Contents::commit(const std::function<void(Catalog&)>& edit) {
  const std::lock_guard one_at_a_time(commit_mutex_);
  const auto current = snapshot().catalog;
  const auto next = std::make_shared<Catalog>(*current);
  edit(*next);
  next->drop_applied_tombstones();
  folder_.replace_catalog(*current, *next);
  const uint64_t stored_bytes = next->bytes();
  update([&](State& state) {
    state.snapshot.catalog = next;
    state.stored_bytes = stored_bytes;
    if (next->flushed == state.frozen_last) {
      state.snapshot.frozen.reset();
      state.frozen_bytes = 0;
      state.flush_failure.reset();
    }
  });
}

void Contents::publish(Position position) {
  const std::lock_guard lock(mutex_);
  state_.snapshot.position = position;
}

void Contents::freeze() {
  update([&](State& state) {
    state.frozen_bytes = active_->memory_bytes();
    state.frozen_last = state.snapshot.position;
    state.snapshot.frozen = active_;
    active_ = std::make_shared<Memtable>(state.snapshot.tablets(), pages_);
    state.snapshot.active = active_;
  });
}

}  // namespace tablesalt
