#include "store/run/run_index.h"

#include <algorithm>

#include "store/run/block.h"
#include "store/run/compression.h"

namespace tablesalt {
namespace {

constexpr std::string_view kMagic = "tsaltRUN";

void put_entries(Bytes& out, const std::vector<BlockEntry>& entries) {
  put_varint(out, entries.size());
  for (const BlockEntry& entry : entries) {
    put_key(out, entry.first.view());
    put_key(out, entry.last.view());
    put_span(out, entry.span);
    for (const uint32_t number : {entry.rows, entry.pack, entry.offset, entry.size}) {
      put_varint(out, number);
    }
  }
}

std::vector<BlockEntry> take_entries(Decoder& in) {
  std::vector<BlockEntry> entries(in.list_size());
  for (BlockEntry& entry : entries) {
    entry = {take_key(in), take_key(in), take_span(in)};
    for (uint32_t* number : {&entry.rows, &entry.pack, &entry.offset, &entry.size}) {
      *number = static_cast<uint32_t>(in.varint());
    }
  }
  return entries;
}

}  // namespace

BlockEntry append_block(Bytes& pack, uint32_t pack_number, const Batch& batch) {
  const size_t offset = pack.size();
  put_block(pack, batch);
  return {batch.first_key(),
          batch.last_key(),
          batch.span(),
          static_cast<uint32_t>(batch.size()),
          pack_number,
          static_cast<uint32_t>(offset),
          static_cast<uint32_t>(pack.size() - offset)};
}

const BlockEntry* find_block(std::span<const BlockEntry> blocks, const Selection& selection,
                             KeyView from) {
  for (auto wanted = selection.seek(from); wanted;) {
    const auto block = std::ranges::partition_point(
        blocks, [&](const BlockEntry& entry) { return entry.last.view() < wanted->view(); });
    if (block == blocks.end()) {
      break;
    }
    wanted = selection.seek(std::max(wanted->view(), block->first.view()));
    if (wanted && wanted->view() <= block->last.view()) {
      if (selection.overlaps(block->span)) {
        return &*block;
      }
      wanted = selection.seek(block->last.view().successor());
    }
  }
  return nullptr;
}

std::optional<Batch> read_blocks(std::span<const BlockEntry> blocks, const Selection& selection,
                                 Key& from, const BlockBytes& bytes_of) {
  while (const BlockEntry* block = find_block(blocks, selection, from.view())) {
    Batch batch = read_block(bytes_of(*block), selection, from.view());
    from = block->last.view().successor();
    if (!batch.empty()) {
      return batch;
    }
  }
  return std::nullopt;
}

Bytes RunIndex::encode() const {
  Bytes entries;
  put_entries(entries, rows);
  put_entries(entries, summary);
  if (put_flag(entries, fields.has_value())) {
    put_texts(entries, *fields);
  }
  Bytes out;
  put_file_header(out, kMagic);
  put_text(out, entries.view());
  return out;
}

RunIndex RunIndex::decode(std::string_view bytes) {
  Decoder in(bytes);
  in.file_header(kMagic);
  const std::string text = take_text(in);
  Decoder entries(text);
  return {take_entries(entries), take_entries(entries),
          entries.flag() ? FieldList(take_texts(entries)) : std::nullopt};
}

}  // namespace tablesalt
