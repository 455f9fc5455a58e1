#include "store/run/run.h"

#include <spdlog/spdlog.h>

#include <algorithm>

namespace tablesalt {

Path RunFolder::path_of(uint64_t id) const { return path_ / fmt::format("{:010}.run", id); }

uint64_t RunFolder::new_id() {
  const std::lock_guard lock(mutex_);
  return ++last_id_;
}

class Run::Reader final : public Source {
 public:
  Reader(std::shared_ptr<const Run> run, Part part, std::shared_ptr<const Selection> selection)
      : run_(std::move(run)), part_(part), selection_(std::move(selection)) {}

  std::optional<Batch> read(Key& from) override {
    try {
      return run_->read(part_, *selection_, from);
    } catch (const Error&) {
      run_->rethrow();
    }
  }

 private:
  std::shared_ptr<const Run> run_;
  Part part_;
  std::shared_ptr<const Selection> selection_;
};

Run::Run(std::shared_ptr<RunFolder> folder, RunInfo info)
    : folder_(std::move(folder)), info_(info) {
  const std::lock_guard lock(folder_->mutex_);
  folder_->last_id_ = std::max(folder_->last_id_, info_.id);
}

Run::~Run() {
  if (const std::lock_guard lock(folder_->mutex_); cached_) {
    folder_->open_.erase(*cached_);
  }
  try {
    if (!listed_) {
      folder_->disk().remove(path());
    }
  } catch (const std::exception& error) {
    spdlog::warn("{}; it will be removed at the next start", error.what());
  }
}

std::unique_ptr<Source> Run::source(Part part, std::shared_ptr<const Selection> selection) const {
  return std::make_unique<Reader>(shared_from_this(), part, std::move(selection));
}

FieldList Run::fields() const {
  try {
    return open()->index.fields;
  } catch (const Error&) {
    rethrow();
  }
}

void Run::rethrow() const {
  if (Error::current().code() == Code::damaged) {
    damaged_ = true;
  }
  rethrow_naming(path().string());
}

std::shared_ptr<const OpenRun> Run::if_open() const {
  const std::lock_guard lock(folder_->mutex_);
  if (!cached_) {
    return nullptr;
  }
  folder_->open_.splice(folder_->open_.begin(), folder_->open_, *cached_);
  return (*cached_)->second;
}

std::shared_ptr<const OpenRun> Run::open() const {
  if (auto opened = if_open()) {
    return opened;
  }
  LmdbReader file(path(), info_.seal);
  const std::string_view index = file.read(file.count() - 1);
  require(stable_hash(index) == info_.index_checksum, "its index fails its checksum");
  auto opened = std::make_shared<const OpenRun>(OpenRun{std::move(file), RunIndex::decode(index)});

  const std::lock_guard lock(folder_->mutex_);
  RunFolder::OpenRuns& cache = folder_->open_;
  if (!cached_) {
    cached_ = cache.emplace(cache.begin(), this, opened);
  }
  if (cache.size() > RunFolder::kMaxOpenRuns) {
    cache.back().first->cached_.reset();
    cache.pop_back();
  }
  return opened;
}

std::optional<Batch> Run::read(Part part, const Selection& selection, Key& from) const {
  const auto opened = open();
  return read_blocks(opened->index.of(part), selection, from, [&](const BlockEntry& block) {
    return opened->file.read(block.pack, block.offset, block.size);
  });
}

std::optional<uint64_t> Run::rows_to_decode(Part part, const Selection& selection) const {
  const auto opened = if_open();
  if (!opened) {
    return std::nullopt;
  }
  uint64_t rows = 0;
  KeyView from;
  while (const BlockEntry* block = find_block(opened->index.of(part), selection, from)) {
    rows += block->rows;
    from = block->last.view().successor();
  }
  return rows;
}

}  // namespace tablesalt
