#include "store/run/run_writer.h"

#include <set>

#include "store/batch/summary.h"

namespace tablesalt {
namespace {

// LMDB rounds a value up to whole pages, which wastes 1% at this size.
constexpr size_t kPackBytes = 256 * KiB;

class RunWriter {
 public:
  RunWriter(Disk& disk, const Path& path, Part part) : file_(disk, path), part_(part) {}

  void add(const Batch& batch) {
    count_.add(batch);
    info_.weight += batch.weight();
    info_.extent.cover({batch.span(), batch.has_seqs()});
    list_fields(batch);
    const std::vector<Range> last_rows = summary_rows(batch);
    // When most rows are a last one, as with a million devices, the block is its own summary.
    if (2 * size_of(last_rows) > batch.size()) {
      write_summary();
      index_.summary.push_back(write_block(batch));
      if (part_ == Part::rows) {
        index_.rows.push_back(index_.summary.back());
      }
      return;
    }
    if (part_ == Part::rows) {
      index_.rows.push_back(write_block(batch));
    }
    add_to_summary(std::make_shared<const Batch>(batch.subset(last_rows)));
  }

  RunInfo finish(uint64_t id) && {
    write_summary();
    write_pack();
    if (fields_.size() <= kMaxListedFields) {
      index_.fields.emplace(fields_.begin(), fields_.end());
    }
    const Bytes index = index_.encode();
    file_.append(index.view());
    info_.id = id;
    info_.rows = count_.rows();
    info_.devices = count_.devices();
    info_.index_checksum = stable_hash(index.view());
    info_.seal = std::move(file_).finish();
    return info_;
  }

 private:
  void list_fields(const Batch& batch) {
    for (size_t i = 0; i < batch.columns.size() && fields_.size() <= kMaxListedFields; ++i) {
      fields_.insert(batch.columns[i].name);
    }
  }

  BlockEntry write_block(const Batch& batch) {
    if (pack_.size() >= kPackBytes) {
      write_pack();
    }
    return append_block(pack_, packs_, batch);
  }

  void write_pack() {
    file_.append(pack_.view());
    pack_.clear();
    ++packs_;
  }

  void add_to_summary(const std::shared_ptr<const Batch>& rows) {
    size_t input = summary_.open(rows, 0, 0);
    for (size_t device = 0, row = 0; row < rows->size();) {
      if (summary_.full()) {
        write_summary();
        input = summary_.open(rows, row, 0);
      }
      const size_t end = rows->rows_of(device).end;
      row += summary_.take(input, rows->device(device), end - row);
      device += row == end ? 1 : 0;
    }
  }

  // A device that spans blocks has rows here from each, so they are summarized once more.
  void write_summary() {
    if (const Batch rows = summary_.finish(); !rows.empty()) {
      index_.summary.push_back(write_block(rows.subset(summary_rows(rows))));
    }
  }

  LmdbWriter file_;
  Part part_;
  RunInfo info_;
  KeyCount count_;
  RunIndex index_;
  Bytes pack_;
  uint32_t packs_ = 0;
  Gather summary_;
  std::set<std::string> fields_;
};

}  // namespace

std::shared_ptr<Run> write_run(const std::shared_ptr<RunFolder>& folder, Merge rows,
                               Applied applied, Part part, const Checkpoint& checkpoint) {
  auto batch = rows.next();
  if (!batch) {
    return nullptr;
  }
  const uint64_t id = folder->new_id();
  const Path path = folder->path_of(id);
  try {
    RunWriter writer(folder->disk(), path, part);
    for (; batch; batch = rows.next()) {
      if (checkpoint) {
        checkpoint();
      }
      writer.add(*batch);
    }
    auto run = std::make_shared<Run>(folder, std::move(writer).finish(id));
    run->set_applied(applied);
    return run;
  } catch (...) {
    folder->disk().remove(path);
    throw;
  }
}

}  // namespace tablesalt
