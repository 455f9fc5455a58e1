#include "store/catalog.h"

#include <algorithm>
#include <random>

namespace tablesalt {
namespace {

constexpr std::string_view kMagic = "tsaltCAT";

// A backup's catalog may be older than what a run has applied since, and its copy will give those
// positions to other deletes.
void put_run(Bytes& out, const Run& file, Position flushed) {
  const RunInfo& run = file.info();
  for (const uint64_t number : {run.id, run.rows, run.devices, run.weight, run.seal.bytes}) {
    put_varint(out, number);
  }
  put_span(out, run.extent.span);
  put_flag(out, run.extent.has_seqs);
  out.put(run.seal.tree_checksum);
  out.put(run.index_checksum);
  put_varint(out, std::min(file.applied().deletes, flushed));
  put_signed(out, file.applied().expiry);
}

std::shared_ptr<Run> take_run(Decoder& in, const std::shared_ptr<RunFolder>& folder) {
  RunInfo info;
  for (uint64_t* number : {&info.id, &info.rows, &info.devices, &info.weight, &info.seal.bytes}) {
    *number = in.varint();
  }
  info.extent = {take_span(in), in.flag()};
  info.seal.tree_checksum = in.fixed<uint64_t>();
  info.index_checksum = in.fixed<uint64_t>();
  auto run = std::make_shared<Run>(folder, info);
  run->set_listed(true);
  run->set_applied({in.varint(), in.signed_varint()});
  return run;
}

void put_generation(Bytes& out, const Generation& generation, Position flushed) {
  put_varint(out, generation.tier);
  put_varint(out, generation.last);
  put_varint(out, generation.runs.size());
  put_flag(out, generation.summary != nullptr);
  generation.for_each_file([&](const Run& run) { put_run(out, run, flushed); });
}

Generation take_generation(Decoder& in, const std::shared_ptr<RunFolder>& folder) {
  Generation generation{static_cast<uint32_t>(in.varint()), in.varint()};
  generation.runs.resize(in.list_size());
  const bool has_summary = in.flag();
  for (auto& run : generation.runs) {
    run = take_run(in, folder);
  }
  generation.summary = has_summary ? take_run(in, folder) : nullptr;
  return generation;
}

bool is_applied_in(const Tablet& tablet, const Tombstone& tombstone) {
  return std::ranges::all_of(tablet, [&](const Generation& generation) {
    bool applied = true;
    generation.for_each_file([&](const Run& run) {
      applied = applied && !tombstone.may_hide(run.span(), run.applied());
    });
    return applied;
  });
}

}  // namespace

uint64_t Generation::bytes() const {
  uint64_t bytes = 0;
  for_each_file([&](const Run& run) { bytes += run.info().seal.bytes; });
  return bytes;
}

TimeSpan Generation::span() const {
  TimeSpan span;
  for (const auto& run : runs) {
    span.cover(run->span());
  }
  return span;
}

uint64_t random_epoch() {
  std::random_device random;
  return std::uniform_int_distribution<uint64_t>()(random);
}

Catalog Catalog::fresh(size_t tablets) { return {random_epoch(), 0, std::vector<Tablet>(tablets)}; }

uint64_t Catalog::bytes() const {
  uint64_t bytes = 0;
  for_each_file([&](const Run& run) { bytes += run.info().seal.bytes; });
  return bytes;
}

void Catalog::drop_applied_tombstones() {
  std::erase_if(tombstones, [&](const auto& tombstone) {
    return std::ranges::all_of(tombstone->tablets, [&](size_t index) {
      return is_applied_in(tablets[index], *tombstone);
    });
  });
}

void Catalog::adopt_rules(uint64_t fingerprint) {
  if (std::exchange(rules, fingerprint) != fingerprint) {
    for_each_file([](Run& run) { run.set_applied({.deletes = run.applied().deletes}); });
  }
}

Bytes Catalog::encode() const {
  Bytes out;
  put_file_header(out, kMagic);
  out.put(epoch);
  put_varint(out, flushed);
  put_flag(out, replica);
  put_varint(out, tablets.size());
  for (size_t index = 0; index < all_tablets(); ++index) {
    put_varint(out, tablet(index).size());
    for (const Generation& generation : tablet(index)) {
      put_generation(out, generation, flushed);
    }
  }
  if (put_flag(out, registry != nullptr)) {
    put_run(out, *registry, flushed);
  }
  out.put(rules);
  put_varint(out, tombstones.size());
  for (const auto& tombstone : tombstones) {
    put_varint(out, tombstone->position);
    put_selection(out, tombstone->selection);
  }
  out.put(stable_hash(out.view()));
  return out;
}

Catalog Catalog::decode(std::string_view bytes, const std::shared_ptr<RunFolder>& folder) {
  Decoder in(bytes);
  in.file_header(kMagic);
  const std::string_view checked = bytes.substr(0, bytes.size() - sizeof(uint64_t));
  require(load<uint64_t>(checked.end()) == stable_hash(checked), "it fails its checksum");
  Catalog catalog{in.fixed<uint64_t>(), in.varint()};
  catalog.replica = in.flag();
  catalog.tablets.resize(in.list_size());
  for (size_t index = 0; index < catalog.all_tablets(); ++index) {
    Tablet& tablet = catalog.tablet(index);
    tablet.resize(in.list_size());
    for (Generation& generation : tablet) {
      generation = take_generation(in, folder);
    }
  }
  catalog.registry = in.flag() ? take_run(in, folder) : nullptr;
  catalog.rules = in.fixed<uint64_t>();
  catalog.tombstones.resize(in.list_size());
  for (auto& tombstone : catalog.tombstones) {
    const Position position = in.varint();
    tombstone =
        std::make_shared<const Tombstone>(position, take_selection(in), catalog.tablets.size());
  }
  return catalog;
}

}  // namespace tablesalt
