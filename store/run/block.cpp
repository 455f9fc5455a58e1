#include "store/run/block.h"

#include <algorithm>
#include <atomic>

#include "store/batch/selected_rows.h"
#include "store/run/column_codec.h"
#include "store/run/compression.h"
#include "store/run/integers.h"

namespace tablesalt {
namespace {

std::atomic<uint64_t> decoded_rows = 0;

void put_frame(Bytes& out, std::string_view frame) {
  put_sized(out, frame);
  out.put(checksum32(frame, frame.size()));
}

Decoder take_frame(Decoder& in) {
  const std::string_view frame = in.sized();
  require(in.fixed<uint32_t>() == checksum32(frame, frame.size()), "a block fails its checksum");
  return Decoder(frame);
}

// Sorted names share long prefixes, so each is kept as the part that differs from the one before.
class NameWriter {
 public:
  void add(std::string_view name) {
    const size_t shared = std::ranges::mismatch(name, previous_).in1 - name.begin();
    put_varint(list_, shared);
    put_sized(list_, name.substr(shared));
    previous_ = name;
  }
  std::string_view list() const { return list_.view(); }

 private:
  Bytes list_;
  std::string_view previous_;
};

// Replaces a name by the next in the list.
void take_name(Decoder& list, std::string& name) {
  name.resize(list.count(name.size()));
  name.append(list.sized());
  require(name.size() <= std::max(kMaxDeviceBytes, kMaxFieldNameBytes), "a name is too long");
}

Array<Row> device_ends(const Batch& batch) {
  Array<Row> ends(batch.device_count());
  for (size_t device = 0; device < ends.size(); ++device) {
    ends[device] = static_cast<Row>(batch.rows_of(device).end);
  }
  return ends;
}

void put_keys(Bytes& out, const Batch& batch, std::span<const Row> ends) {
  NameWriter names;
  Array<int64_t> row_counts;
  for (size_t device = 0; device < batch.device_count(); ++device) {
    names.add(batch.device(device));
    row_counts.push_back(static_cast<int64_t>(batch.rows_of(device).size()));
  }
  put_varint(out, batch.device_count());
  put_text(out, names.list());
  put_integers(out, row_counts);
  put_series(out, batch.times, ends);
  if (put_flag(out, batch.has_seqs())) {
    put_series(out, Array<int64_t>(batch.seqs.begin(), batch.seqs.end()), ends);
  }
}

Array<Row> take_device_ends(Decoder& in, size_t devices) {
  Array<int64_t> row_counts(devices);
  take_integers(in, row_counts);
  Array<Row> ends(devices);
  size_t rows = 0;
  for (size_t device = 0; device < devices; ++device) {
    const auto count = static_cast<uint64_t>(row_counts[device]);
    require(count > 0 && count <= kBatchRows - rows, "a block has too many rows");
    ends[device] = static_cast<Row>(rows += count);
  }
  require(rows > 0, "a block has no rows");
  return ends;
}

// The part of a block whose keys are decoded: from its first selected device to its last.
struct Slice {
  Array<Row> device_ends;  // of the whole block
  Range rows;
  Batch batch;
};

void take_devices(Decoder& in, const DeviceSet& selected, std::string_view from, Slice& slice) {
  const size_t count = in.count(kBatchRows);
  const std::string list = take_text(in);
  const Array<Row>& ends = slice.device_ends = take_device_ends(in, count);
  const auto first = selected.seek(from);
  Decoder names(list);
  std::string name;
  for (size_t device = 0; first && device < count; ++device) {
    take_name(names, name);
    if (slice.rows.empty() && name < *first) {
      slice.rows = {ends[device], ends[device]};
    } else if (selected.seek(name)) {
      slice.rows.end = ends[device];
      slice.batch.extend_device(name, slice.rows.size());
    } else {
      return;
    }
  }
}

void take_times(Decoder& in, Slice& slice) {
  Batch& batch = slice.batch;
  batch.times.resize(slice.rows.size());
  take_series(in, batch.times, slice.device_ends, {&slice.rows, 1});
  batch.seqs.resize(batch.size());
  if (!in.flag()) {
    std::ranges::fill(batch.seqs, 0);
  } else {
    Array<int64_t> seqs(batch.size());
    take_series(in, seqs, slice.device_ends, {&slice.rows, 1});
    std::ranges::copy(seqs, batch.seqs.begin());
  }
}

// The directory gives each column's name and size, so that a read can skip the others unchecked.
void take_columns(Decoder& in, const FieldSet& fields, const WantedRows& rows, Slice& slice) {
  Decoder directory = take_frame(in);
  const std::string list = take_text(directory);
  std::string name;
  for (Decoder names(list); !names.done();) {
    take_name(names, name);
    Decoder framed(in.take(directory.varint()));
    if (!fields.contains(name)) {
      continue;
    }
    Column column = take_column(take_frame(framed), name, slice.device_ends, rows);
    if (column.size() > 0) {
      slice.batch.columns.push_back(std::move(column));
    }
  }
}

}  // namespace

void put_block(Bytes& out, const Batch& batch) {
  Bytes frame;
  const Array<Row> ends = device_ends(batch);
  put_keys(frame, batch, ends);
  put_frame(out, frame.view());

  NameWriter names;
  Bytes sizes;
  Bytes columns;
  for (const Column& column : batch.columns) {
    const size_t start = columns.size();
    frame.clear();
    put_column(frame, column, ends);
    put_frame(columns, frame.view());
    names.add(column.name);
    put_varint(sizes, columns.size() - start);
  }
  frame.clear();
  put_text(frame, names.list());
  frame.append(sizes.view());
  put_frame(out, frame.view());
  out.append(columns.view());
}

Batch read_block(std::string_view block, const Selection& selection, KeyView from) {
  Decoder in(block);
  Decoder keys = take_frame(in);
  Slice slice;
  take_devices(keys, selection.devices, from.device, slice);
  decoded_rows.fetch_add(slice.device_ends.back(), std::memory_order_relaxed);
  take_times(keys, slice);
  std::vector<Range> ranges = selected_rows(slice.batch, selection, from);
  if (ranges.empty()) {
    return {};
  }
  if (ranges.front().size() < slice.batch.size()) {
    slice.batch = slice.batch.subset(ranges);
  }
  for (Range& range : ranges) {
    range = {slice.rows.begin + range.begin, slice.rows.begin + range.end};
  }
  take_columns(in, selection.fields, {std::move(ranges)}, slice);
  return std::move(slice.batch);
}

uint64_t rows_decoded() { return decoded_rows.load(std::memory_order_relaxed); }

}  // namespace tablesalt
