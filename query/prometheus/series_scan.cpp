#include "query/prometheus/series_scan.h"

#include <bit>

namespace tablesalt {
namespace {

constexpr size_t kFieldBytes = 128 + kMaxFieldNameBytes;
constexpr size_t kKeptBytes = 1 * MiB;  // of room, from one device to the next

size_t bytes_of(const std::vector<Sample>& samples) {
  return kFieldBytes + samples.capacity() * sizeof(Sample);
}

// Of the readings in one millisecond, the last is the sample.
void append_samples(std::vector<Sample>& samples, const Batch& batch, const Column& column,
                    Range cells) {
  samples.reserve(std::bit_ceil(samples.size() + cells.size()));
  for (size_t cell = cells.begin; cell < cells.end; ++cell) {
    const auto number =
        is_decimal(column.types[cell]) ? column.value(cell) : as_number(column.value(cell));
    if (!number) {
      continue;
    }
    const Sample sample{floor_div(batch.times[column.rows[cell]], kMillisecond),
                        to_double(*number)};
    if (!samples.empty() && samples.back().ms == sample.ms) {
      samples.back() = sample;
    } else {
      samples.push_back(sample);
    }
  }
}

}  // namespace

SeriesScan::SeriesScan(const Reading& reading, const Selector& selector, const Selection& selection)
    : reading_(reading),
      selector_(selector),
      part_(selector.names_only ? Part::summary : Part::rows),
      devices_(reading, selector, selection),
      labels_(reading, selection.devices),
      memory_(reading.context()) {}

std::optional<Series> SeriesScan::next() {
  do {
    while (unsent_ != fields_.end()) {
      if (const auto& [name, field] = *unsent_++; !field.samples.empty()) {
        return Series{device_, labels_.of(device_), name, field.samples};
      }
    }
  } while (gather_next());
  return std::nullopt;
}

void SeriesScan::rest() {
  devices_.rest();
  labels_.rest();
  if (rows_) {
    rows_->rest();
  }
}

bool SeriesScan::gather_next() {
  if (!put_off_.empty()) {
    gather_put_off();
    return true;
  }
  while (!rows_ || !rows_->has_rows()) {
    auto page = devices_.next();
    if (!page) {
      return false;
    }
    page_ = std::move(*page);
    rows_.emplace(reading_, page_, part_);
  }
  device_ = rows_->device();
  gather(*rows_);
  return true;
}

// It decodes only about as many fields as fitted before, or the passes would cost their square.
void SeriesScan::gather_put_off() {
  Selection selection{.from = page_.from, .to = page_.to, .fields = FieldSet::none()};
  selection.devices.narrow_to({device_});
  for (size_t i = 0; i <= fields_.size() && !put_off_.empty(); ++i) {
    selection.fields.add_name(std::move(put_off_.extract(put_off_.begin()).value()));
  }
  DeviceRows rows(reading_, std::move(selection), part_);
  gather(rows);
}

void SeriesScan::gather(DeviceRows& rows) {
  forget_samples();
  for (; rows.has_rows() && rows.device() == device_; rows.advance()) {
    for (const Column& column : rows.batch().columns) {
      if (const Range cells = column.cells_in(rows.rows()); !cells.empty()) {
        gather_column(rows.batch(), column, cells);
      }
    }
    fit_memory();
  }
  unsent_ = fields_.begin();
}

void SeriesScan::gather_column(const Batch& batch, const Column& column, Range cells) {
  if (!put_off_.empty() && column.name >= *put_off_.begin()) {
    put_off(column.name);
    return;
  }
  auto place = fields_.find(column.name);
  if (place == fields_.end()) {
    place = fields_.emplace(column.name, Field{selector_.wants_field(column.name)}).first;
    bytes_ += kFieldBytes;
  }
  Field& field = place->second;
  field.seen = true;
  if (field.wanted) {
    bytes_ -= bytes_of(field.samples);
    append_samples(field.samples, batch, column, cells);
    bytes_ += bytes_of(field.samples);
  }
}

void SeriesScan::put_off(const std::string& field) {
  if (selector_.wants_field(field)) {
    put_off_.insert(field);
  }
}

void SeriesScan::forget_samples() {
  const bool keeps_room = bytes_ <= kKeptBytes;
  std::erase_if(fields_, [&](const auto& entry) { return !keeps_room || !entry.second.seen; });
  bytes_ = 0;
  for (auto& [name, field] : fields_) {
    field.seen = false;
    field.samples.clear();
    bytes_ += bytes_of(field.samples);
  }
}

void SeriesScan::fit_memory() {
  while (bytes_ > reading_.context().memory_share() / 3 && fields_.size() > 1) {
    const auto last = fields_.extract(std::prev(fields_.end()));
    bytes_ -= bytes_of(last.mapped().samples);
    put_off(last.key());
  }
  memory_.hold(bytes_ + put_off_.size() * kFieldBytes,
               "one device has too long a series, so ask for a shorter time");
}

}  // namespace tablesalt
