#include "store/admin/reshard.h"

#include <deque>
#include <ranges>
#include <set>

#include "store/admin/backup.h"
#include "store/labels/label_change.h"
#include "store/labels/label_rows.h"
#include "store/shard.h"
#include "store/store.h"

namespace tablesalt {
namespace {

Mutation mutation_of(const Batch& batch, Mutation::Kind kind) {
  MutationBuilder builder;
  std::vector<std::vector<std::pair<uint32_t, Value>>> cells(batch.size());
  std::vector<bool> bare(batch.size());
  for (const Column& column : batch.columns) {
    if (column.name == kBareMark) {
      std::ranges::for_each(column.rows, [&](Row row) { bare[row] = true; });
      continue;
    }
    const uint32_t field = builder.add_name(column.name);
    for (size_t cell = 0; cell < column.size(); ++cell) {
      cells[column.rows[cell]].emplace_back(field, column.value(cell));
    }
  }
  for (size_t device = 0; device < batch.device_count(); ++device) {
    for (size_t row = batch.rows_of(device).begin; row < batch.rows_of(device).end; ++row) {
      if (bare[row] && !cells[row].empty()) {
        builder.end_event(batch.device(device), batch.times[row], batch.seqs[row]);
      }
      for (const auto& [field, value] : cells[row]) {
        builder.add_cell(field, value);
      }
      builder.end_event(batch.device(device), batch.times[row], batch.seqs[row]);
    }
  }
  return std::move(builder).finish(kind);
}

Mutation labels_of(const Batch& batch) {
  LabelMutationBuilder builder;
  for (size_t row = 0; const Labels& labels : labels_by_row(batch)) {
    LabelChange change{batch.device(row++)};
    for (const Label& label : labels) {
      change.edits.push_back({label.name, label.value});
    }
    builder.add(change);
  }
  return std::move(builder).finish();
}

void distribute(Mutation mutation, std::deque<Store>& stores) {
  for (size_t shard = 0; auto& part : split_by_shard(std::move(mutation), stores.size())) {
    if (Store& store = stores[shard++]; part) {
      std::vector<Mutation> group;
      group.push_back(std::move(*part));
      store.append(std::move(group));
    }
  }
}

uint64_t copy_store(const Path& source, std::deque<Store>& stores) {
  DataFolder(std::make_shared<Disk>(), source).read_catalog();  // or a mistyped one would be made
  const Store store({.folder = source});
  const Snapshot snapshot = store.snapshot();
  const auto scan = [&](Part part, const FieldSet& fields) {
    Merge rows;
    snapshot.scan(rows, {.fields = fields}, {.part = part});
    return rows;
  };
  uint64_t events = 0;
  for (Merge rows = scan(Part::rows, FieldSet::stored()); const auto batch = rows.next();) {
    distribute(mutation_of(*batch, Mutation::Kind::write), stores);
    events += batch->size();
  }
  for (Merge rows = scan(Part::labels, {}); const auto batch = rows.next();) {
    distribute(labels_of(*batch), stores);
  }
  for (Merge rows = snapshot.scan_registry(); const auto batch = rows.next();) {
    distribute(mutation_of(*batch, Mutation::Kind::registry), stores);
  }
  return events;
}

void require_every_shard(std::span<const Path> sources) {
  std::set<std::pair<size_t, size_t>> given;  // count and index
  for (const Path& source : sources) {
    if (const Path note = source / Backup::kShardName; exists(note)) {
      const Shard shard = parse_shard(open_stored(note).read(0, 16)).or_throw();
      given.emplace(shard.count, shard.index);
    }
  }
  for (const size_t count : std::views::keys(given)) {
    for (size_t index = 0; index < count; ++index) {
      if (!given.contains({count, index})) {
        throw Error(Code::bad_config,
                    "no folder is the backup of shard {}/{}; unpack each into one of its own",
                    index, count);
      }
    }
  }
}

}  // namespace

uint64_t reshard(std::span<const Path> sources, const Path& into, size_t shards,
                 const std::shared_ptr<Disk>& disk) {
  require_every_shard(sources);
  const Path whole = (into / "").parent_path();
  const Path partial = whole.string() + ".partial";
  for (const Path& folder : {whole, partial}) {
    if (exists(folder)) {
      throw Error(Code::bad_config, "{} exists already", folder.string());
    }
  }
  uint64_t events = 0;
  try {
    std::deque<Store> stores;
    for (size_t shard = 0; shard < shards; ++shard) {
      stores.emplace_back(StoreOptions{.folder = partial / std::to_string(shard),
                                       .write_patience = std::chrono::hours(1),
                                       .disk = disk});
    }
    for (const Path& source : sources) {
      events += copy_store(source, stores);
    }
    std::ranges::for_each(stores, &Store::close);
  } catch (const std::exception&) {
    remove_all(partial);
    throw;
  }
  disk->rename(partial, whole);
  disk->sync(absolute(whole).parent_path());
  return events;
}

}  // namespace tablesalt
