// The input is read as a block, and as parts of one that are given true checksums: its keys and
// columns, its directory, or one column of sound keys. What decodes is used as compaction uses it.

#include "store/batch/summary.h"
#include "store/run/block.h"
#include "store/run/compression.h"
#include "store/run/integers.h"
#include "tests/fuzz/pieces.h"
#include "tests/fuzz/require.h"

namespace tablesalt {
namespace {

void put_checked(Bytes& out, std::string_view frame) {
  put_sized(out, frame);
  out.put(checksum32(frame, frame.size()));
}

// A block with those keys, and each piece of the input as a column.
Bytes framed(std::string_view keys, std::string_view input) {
  Bytes block;
  put_checked(block, keys);
  Bytes names;
  Bytes sizes;
  Bytes columns;
  for (char name = 'a'; !input.empty() && name <= 'z'; ++name) {
    const size_t start = columns.size();
    put_checked(columns, take_piece(input));
    put_varint(names, 0);
    put_sized(names, {&name, 1});
    put_varint(sizes, columns.size() - start);
  }
  Bytes directory;
  put_text(directory, names.view());
  directory.append(sizes.view());
  put_checked(block, directory.view());
  block.append(columns.view());
  return block;
}

// The frame of keys of three devices.
std::string sound_keys() {
  Batch keys;
  for (const auto& [device, rows] : {std::pair("a", 1), std::pair("b", 5), std::pair("c", 2)}) {
    for (Nanos time = 0; time < rows; ++time) {
      keys.times.push_back(time);
      keys.seqs.push_back(0);
    }
    keys.extend_device(device, keys.size());
  }
  Bytes block;
  put_block(block, keys);
  return std::string(Decoder(block.view()).sized());
}

// Writes the batch again, and compares what comes back.
void use(const Batch& batch) {
  testing::require(batch.size() <= kBatchRows && !batch.subset(summary_rows(batch)).empty(),
                   "a block fits a batch and has a summary");
  Bytes block;
  put_block(block, batch);
  const Batch back = read_block(block.view(), {});
  // Only a checksum vouches for the order of keys, and rows out of order may go unselected.
  for (size_t i = 0; back.size() == batch.size() && i < batch.columns.size(); ++i) {
    const Column& column = batch.columns[i];
    testing::require(back.columns.at(i).rows == column.rows, "cells keep their rows");
    for (size_t cell = 0; cell < column.size(); ++cell) {
      const Value value = column.value(cell);
      testing::require(back.columns[i].value(cell).text == value.text, "text comes back");
      testing::require(is_decimal(value.type) || back.columns[i].value(cell).bits == value.bits,
                       "values come back");
    }
  }
}

void read(std::string_view block, const Selection& selection, KeyView from) {
  Batch batch;
  try {
    batch = read_block(block, selection, from);
  } catch (const Error& error) {
    testing::require(error.code() == Code::damaged, "a bad block is reported as damage");
  }
  if (!batch.empty()) {
    use(batch);
  }
}

void read(std::string_view block) {
  Selection narrow{.from = 1, .to = 100, .fields = FieldSet::none()};
  narrow.devices.narrow_to({"b"});
  narrow.fields.add_name("a");
  read(block, {}, {});
  read(block, narrow, {"b", 2, 1});
}

}  // namespace
}  // namespace tablesalt

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tablesalt;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  static const std::string keys = sound_keys();
  read(input);
  read(framed(input, {}).view());
  read(framed(keys, input).view());

  std::string_view rest = input;
  const std::string_view first = take_piece(rest);
  read(framed(first, rest).view());
  Bytes with_directory;
  for (const std::string_view frame : {std::string_view(keys), first, rest}) {
    put_checked(with_directory, frame);
  }
  read(with_directory.view());
  return 0;
}
