#include "store/memtable/memtable_source.h"

#include <boost/sort/spinsort/spinsort.hpp>

#include <algorithm>
#include <ranges>

namespace tablesalt {
namespace {

bool earlier(const Memtable::Event& a, const Memtable::Event& b) {
  return a.time != b.time ? a.time < b.time : a.record.seq() < b.record.seq();
}

// Batches that raced each other leave a device's events nearly sorted, which insertion mends with
// little work. Anything worse goes to the general sort. Both keep repeats in the order they came.
void sort_events(std::vector<Memtable::Event>& events) {
  size_t moves_left = 4 * events.size();
  for (size_t next = 1; next < events.size(); ++next) {
    for (size_t i = next; i > 0 && earlier(events[i], events[i - 1]); --i) {
      if (moves_left-- == 0) {
        boost::sort::spinsort(events.begin(), events.end(), earlier);
        return;
      }
      std::swap(events[i], events[i - 1]);
    }
  }
}

}  // namespace

// Turns events, given in key order, into one batch.
class MemtableSource::Builder {
 public:
  explicit Builder(const FieldSet& fields) : fields_(fields) {}

  bool full() const { return ended_ || batch_.size() == kBatchRows || weight_ >= kBatchWeight; }

  // Adds the first of the device's events, as many as fit.
  void add(std::string_view device, std::span<const Memtable::Event> events) {
    ended_ = ends_before_device(batch_.size(), events.size());
    const Memtable::Event* previous = nullptr;
    for (const Memtable::Event& event : events) {
      if (previous == nullptr || earlier(*previous, event)) {
        if (full()) {
          break;
        }
        batch_.times.push_back(event.time);
        batch_.seqs.push_back(event.record.seq());
      }
      if (!fields_.is_none()) {
        event.record.has_cells() ? add_cells(event) : add_mark();
      }
      previous = &event;
    }
    if (previous != nullptr) {
      batch_.extend_device(device, batch_.size());
    }
  }

  Batch finish() && {
    for (Filling& filling : filling_) {
      filling.column.resize(filling.count);
      batch_.columns.push_back(std::move(filling.column));
    }
    if (marks_.size() > 0 && fields_.contains(kBareMark)) {
      batch_.columns.push_back(std::move(marks_));
    }
    std::ranges::sort(batch_.columns, {}, &Column::name);
    return std::move(batch_);
  }

 private:
  static constexpr int32_t kUnseen = -1;
  static constexpr int32_t kUnwanted = -2;

  // A column that is sized ahead of its cells, so that adding one is three stores.
  struct Filling {
    Column column;
    uint32_t count = 0;
    uint32_t capacity = 0;
    uint32_t last_row = kBatchRows;
  };

  // Most of a scan of memory is this loop. Flattened, a cell that is not wanted is never decoded.
  [[gnu::flatten]] void add_cells(const Memtable::Event& event) {
    const auto row = static_cast<Row>(batch_.size() - 1);
    const Memtable::Field* const fields = event.origin->fields.data();
    size_t weight = 0;
    event.record.for_each_cell([&](uint32_t number, const Value& value) {
      if (const int32_t slot = slot_of(fields[number]); slot != kUnwanted) {
        add_cell(filling_[slot], row, value);
        weight += kCellWeight + value.text.size();
      }
    });
    weight_ += weight;
  }

  static void add_cell(Filling& to, Row row, const Value& value) {
    if (to.count == to.capacity) [[unlikely]] {
      to.capacity = std::min<uint32_t>(std::max(4 * to.capacity, 4U), kBatchRows + 1);
      to.column.resize(to.capacity);
    }
    const uint32_t cell = to.count - (to.last_row == row ? 1 : 0);  // a repeat overwrites
    to.column.rows[cell] = row;
    to.column.types[cell] = value.type;
    to.column.bits[cell] = value.type == Type::text ? to.column.keep_text(value.text) : value.bits;
    to.count = cell + 1;
    to.last_row = row;
  }

  void add_mark() {
    if (const auto row = static_cast<Row>(batch_.size() - 1);
        marks_.rows.empty() || marks_.rows.back() != row) {
      const Value mark = Value::boolean(true);
      marks_.rows.push_back(row);
      marks_.types.push_back(mark.type);
      marks_.bits.push_back(mark.bits);
    }
  }

  int32_t slot_of(const Memtable::Field& field) {
    return field.id < slots_.size() && slots_[field.id] != kUnseen ? slots_[field.id]
                                                                   : add_slot(field);
  }

  [[gnu::noinline]] int32_t add_slot(const Memtable::Field& field) {
    slots_.resize(std::max(slots_.size(), field.id + 1), kUnseen);
    if (!fields_.contains(field.name)) {
      return slots_[field.id] = kUnwanted;
    }
    filling_.push_back({Column{std::string(field.name)}});
    return slots_[field.id] = static_cast<int32_t>(filling_.size() - 1);
  }

  const FieldSet& fields_;
  Batch batch_;
  std::vector<Filling> filling_;
  Column marks_{std::string(kBareMark)};
  std::vector<int32_t> slots_;  // by field id: an index into filling_
  size_t weight_ = 0;
  bool ended_ = false;
};

MemtableSource::MemtableSource(std::shared_ptr<const Memtable> memtable, size_t tablet,
                               Position visible, std::shared_ptr<const Selection> selection,
                               Part part, Tombstones tombstones)
    : memtable_(std::move(memtable)),
      visible_(visible),
      selection_(std::move(selection)),
      part_(part),
      mask_(std::move(tombstones)),
      devices_(memtable_->devices(tablet, selection_->devices)) {}

std::optional<Batch> MemtableSource::read(Key& from) {
  Builder builder(selection_->fields);
  const auto start = selection_->devices.seek(from.device);
  auto next = start ? std::ranges::lower_bound(*devices_, *start, {}, &Memtable::Named::name)
                    : devices_->end();
  // The devices listed are the selected ones, or a superset of one selected range.
  for (; next != devices_->end() && !builder.full() && selection_->devices.contains(next->name);
       ++next) {
    const auto& events = sorted_events(*next);
    auto first = events.begin();
    if (next->name == from.device) {
      first = std::ranges::partition_point(events, [&](const Memtable::Event& event) {
        return KeyView{{}, event.time, event.record.seq()} < KeyView{{}, from.time, from.seq};
      });
    }
    builder.add(next->name, {first, events.end()});
  }
  Batch batch = std::move(builder).finish();
  if (batch.empty()) {
    return std::nullopt;
  }
  from = batch.last_key().successor();
  return batch;
}

// One device may fill many batches, so its events are kept from one read to the next.
const std::vector<Memtable::Event>& MemtableSource::sorted_events(const Memtable::Named& named) {
  if (std::exchange(events_owner_, named.device) != named.device) {
    memtable_->collect(*named.device, *selection_, visible_, events_);
    mask_.apply(named.name, events_);
    sort_events(events_);
    if (part_ == Part::summary) {
      keep_summary();
    }
  }
  return events_;
}

// Chooses as summary_rows does, but before any column is built. It goes back from the last event,
// and keeps those with a field that no later one has, and the last with no field. Once it has seen
// all the names of a mutation, it passes over the events that use those names without reading them.
void MemtableSource::keep_summary() {
  ++summaries_;
  const auto is_seen = [&](const Memtable::Field& field) {
    return field.id < seen_.size() && seen_[field.id] == summaries_;
  };
  const Memtable::Field* exhausted = nullptr;
  bool has_bare = false;
  auto kept = events_.rbegin();
  for (const Memtable::Event& event : std::views::reverse(events_)) {
    const std::span<const Memtable::Field> fields = event.origin->fields;
    bool wanted = !event.record.has_cells() && !std::exchange(has_bare, true);
    if (fields.data() != exhausted) {
      size_t cells = 0;
      event.record.for_each_cell([&](uint32_t number, const Value&) {
        const Memtable::Field& field = fields[number];
        wanted = wanted || !is_seen(field);
        seen_.resize(std::max(seen_.size(), field.id + 1));
        seen_[field.id] = summaries_;
        ++cells;
      });
      if (fields.size() <= 4 * cells && std::ranges::all_of(fields, is_seen)) {
        exhausted = fields.data();
      }
    }
    if (wanted) {
      *kept++ = event;
    }
  }
  events_.erase(events_.begin(), kept.base());
}

}  // namespace tablesalt
