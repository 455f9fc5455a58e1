// The input is read as a segment, as a mutation, and as the parts of one. The last two are given
// true frames, so that they get past the checksums to Mutation::parse, a memtable and a read of it.

#include "base/limits.h"
#include "store/batch/merge.h"
#include "store/log/log_reader.h"
#include "store/memtable/memtable_source.h"
#include "store/run/block.h"
#include "tests/fuzz/pieces.h"
#include "tests/fuzz/require.h"

namespace tablesalt {
namespace {

constexpr uint64_t kSeed = 7;
constexpr size_t kTablets = 2;

// Reads as a flush does, and returns the number of rows.
size_t flush(const std::shared_ptr<const Memtable>& memtable, Position visible) {
  Merge merge;
  for (size_t tablet = 0; tablet < kTablets; ++tablet) {
    merge.add(
        std::make_unique<MemtableSource>(memtable, tablet, visible, std::make_shared<Selection>()),
        {});
  }
  size_t rows = 0;
  while (const auto batch = merge.next()) {
    Bytes block;
    put_block(block, *batch);
    const Batch back = read_block(block.view(), {});
    testing::require(back.times == batch->times && back.columns.size() == batch->columns.size(),
                     "a flushed batch comes back");
    rows += batch->size();
  }
  return rows;
}

void replay(std::string_view segment) {
  static const auto pages = std::make_shared<PagePool>(8 * MiB);
  const auto memtable = std::make_shared<Memtable>(kTablets, pages);
  Position last = 0;
  size_t events = 0;
  try {
    const LogEnd end =
        read_segment(segment, kSeed, 1, {}, [&](Position position, const Mutation& mutation) {
          testing::require(position == ++last, "positions follow each other");
          memtable->apply(position, mutation);
          events += mutation.events();
        });
    testing::require(end.last == last && end.torn_bytes <= segment.size(),
                     "the segment's end is within it");
  } catch (const Error& error) {
    testing::require(error.code() == Code::damaged || error.code() == Code::unknown_format,
                     "a bad segment is reported as damage");
  }
  const size_t rows = flush(memtable, last);
  testing::require(rows <= events && (rows > 0) == (events > 0), "events become rows");
}

// A mutation whose sizes and counts agree, with the input for its names, keys and cells.
Bytes shaped_mutation(std::string_view input) {
  const std::string_view names = take_piece(input);
  Bytes events;
  uint32_t count = 0;
  for (; !input.empty(); ++count) {
    const std::string_view device = take_piece(input);
    std::string key(take_piece(input));
    key.resize(kRecordHeaderBytes - sizeof(uint32_t));
    const std::string_view cells = take_piece(input);
    events.put(static_cast<uint32_t>(kRecordHeaderBytes + cells.size()));
    events.append(key);
    events.append(cells);
    events.put(static_cast<uint8_t>(device.size()));
    events.append(device);
  }
  Bytes out;
  out.put(uint8_t{1});
  out.put(count);
  out.put(static_cast<uint32_t>(out.size() + sizeof(uint32_t) + events.size()));
  out.append(events.view());
  out.append(names);
  return out;
}

// A segment with one true frame for the mutation, and `tail` after it.
Bytes segment_of(std::string_view mutation, std::string_view tail) {
  Bytes segment = empty_segment();
  segment.truncate(kSegmentHeaderBytes);
  put_frame(segment, kSeed, 1, {&mutation, 1});
  segment.append(tail);
  return segment;
}

}  // namespace
}  // namespace tablesalt

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tablesalt;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  replay(input);
  replay(segment_of(input, {}).view());
  replay(segment_of(shaped_mutation(input).view(), input).view());
  return 0;
}
