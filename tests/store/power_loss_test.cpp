#include <set>
#include <sstream>

#include "tests/store/label_model.h"
#include "tests/store/page_cache.h"
#include "tests/store/scratch_store.h"

namespace tablesalt::testing {
namespace {

constexpr std::string_view kFolder = "new/parents/data";

std::string site_name(const Path& file, size_t line) {
  return fmt::format("{}:{}", file.filename().string(), line);
}

// Every line of a running store that calls Disk::sync. That of reshard is in reshard_test.cpp.
std::set<std::string> sync_sites() {
  std::set<std::string> sites;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(TABLESALT_SOURCE "/store")) {
    const bool wanted = entry.is_regular_file() && entry.path().filename() != "reshard.cpp";
    std::istringstream source(wanted ? read_file(entry.path()) : "");
    size_t number = 1;
    for (std::string line; std::getline(source, line); ++number) {
      if (line.find(".sync(") != std::string::npos || line.find("->sync(") != std::string::npos) {
        sites.insert(site_name(entry.path(), number));
      }
    }
  }
  return sites;
}

// Some of the readings of `temp` have expired.
StoreOptions with_expiry(StoreOptions options) {
  options.retention = {.families = {family_of("temp", kSecond)}};
  options.clock = [] { return kSecond + 10 * kMillisecond; };
  return options;
}

// A write, or else a delete.
struct Request {
  Events events;
  Selection deleted;

  Mutation mutation() const {
    return events.empty() ? Mutation::erase(deleted) : mutation_of(events);
  }
};

enum class Mishap { none, kill, failed_sync };

struct Plan {
  uint64_t seed = 0;
  Mishap mishap = Mishap::none;
  size_t at_sync = 0;    // the number of the sync that the mishap takes the place of
  std::string left_out;  // the site whose syncs do nothing
  Nanos change_retention = 0;
  bool labels = false;  // most requests change labels
};

// One life of a data folder, from its creation on. Before each step that changes the disk, it opens
// a store on what a power cut could leave, and looks for every acknowledged request.
class Trial {
 public:
  explicit Trial(Plan plan)
      : plan_(std::move(plan)), dice_(plan_.seed, 4, 40), cache_(temp_.path()) {
    for (Request& request : requests_) {
      request.events = dice_.events(12);
    }
    // One is flushed and swept, one meets a compaction and a replay, and one a clean stop.
    requests_[2] = {.deleted = {.from = 15 * kMillisecond}};
    requests_[5] = {.deleted = {.fields = family_of("a", {}).fields}};
    requests_[8] = {.deleted = {.to = 0}};
    LabelModel labels;
    for (size_t i = 0; plan_.labels && i < requests_.size(); i += i < kMergeWidth ? 1 : 2) {
      relabels_[i] = labels.random_changes(dice_, 8);
      labels.apply(i + 1, relabels_[i]);
    }
    run();
  }

  const std::string& loss() const { return loss_; }  // the first, or empty
  const std::string& mishap_site() const { return mishap_site_; }

 private:
  class WatchedDisk;

  void run();
  void live();
  void open();
  void write_next();
  void expect_read_only();
  Mutation mutation_at(size_t request) const;
  void send(Store& store, size_t request) const;
  ::testing::AssertionResult holds(const Snapshot& snapshot, size_t requests) const;

  // These are called with the mutex held.
  void before_step(std::string_view step);
  int on_sync(const File& file, const std::string& site);
  void check(const Image& image, size_t acknowledged, bool go_on) const;
  void check_history(Store& store) const;

  Plan plan_;
  Dice dice_;
  std::array<Request, 14> requests_;
  std::map<size_t, Relabels> relabels_;  // in the place of those requests
  std::atomic<size_t> acknowledged_ = 0;
  TempDir temp_;
  std::mutex mutex_;
  PageCache cache_;
  size_t syncs_ = 0;
  bool killed_ = false;
  bool skipped_a_sync_ = false;
  std::string mishap_site_;
  std::set<uint64_t> checked_;
  std::string loss_;
  std::optional<Store> store_;
};

class Trial::WatchedDisk final : public Disk {
 public:
  explicit WatchedDisk(Trial& trial) : trial_(trial) {}

  void write(const File& file, uint64_t offset, std::string_view bytes) override {
    step("write", file.path(), [&] { Disk::write(file, offset, bytes); });
  }
  void truncate(const File& file, uint64_t size) override {
    step("truncate", file.path(), [&] { Disk::truncate(file, size); });
  }
  void rename(const Path& from, const Path& to) override {
    step("rename", from, [&] { Disk::rename(from, to); });
  }
  void remove(const Path& path) override {
    step("remove", path, [&] { Disk::remove(path); });
  }
  uint64_t free_bytes(const Path& /*path*/) override { return uint64_t{1} << 40; }

 private:
  void step(std::string_view action, const Path& path, const std::function<void()>& change) {
    const std::lock_guard lock(trial_.mutex_);
    if (trial_.killed_) {
      throw file_error(action, path, EIO);
    }
    trial_.before_step(fmt::format("{} {}", action, path.string()));
    change();
  }

  int try_sync(const File& file, std::source_location caller) override {
    const std::lock_guard lock(trial_.mutex_);
    return trial_.killed_ ? EIO
                          : trial_.on_sync(file, site_name(caller.file_name(), caller.line()));
  }

  Trial& trial_;
};

void Trial::run() {
  const auto error = error_of([&] { live(); });
  if (error && store_ && plan_.mishap == Mishap::failed_sync) {
    expect_read_only();
  }
  store_.reset();
  EXPECT_TRUE(!error || !mishap_site_.empty()) << error->message();
  if (!mishap_site_.empty()) {
    killed_ = false;
    plan_.at_sync = 0;
    open();
    write_next();
    store_.reset();
  }
  before_step("the end");
}

void Trial::live() {
  open();
  for (size_t flush = 0; flush <= kMergeWidth; ++flush) {
    write_next();
    store_->flush();
  }
  write_next();
  await_compaction(*store_);
  write_next();
  open();
  write_next();
  store_->compact();
  write_next();
  store_->close();
  open();
  write_next();
}

// What a start recovers is shown to readers, so from then on it counts as acknowledged.
void Trial::open() {
  store_.reset();
  if (killed_) {
    throw Error(Code::cancelled, "the process is gone");
  }
  StoreOptions options =
      with_expiry(small_options(temp_.path() / kFolder, std::make_shared<WatchedDisk>(*this)));
  options.window = {.min_rows = 16, .max_rows = 16};
  options.change_retention = plan_.change_retention;
  const Snapshot recovered = store_.emplace(options).snapshot();
  EXPECT_GE(recovered.position, acknowledged_);
  EXPECT_TRUE(holds(recovered, recovered.position));
  acknowledged_ = recovered.position;
}

void Trial::write_next() {
  send(*store_, acknowledged_);
  ++acknowledged_;
}

void Trial::expect_read_only() {
  EXPECT_TRUE(is_error(store_->refusal(), Code::read_only));
  EXPECT_TRUE(is_error(error_of([&] { write_next(); }), Code::read_only));
  EXPECT_TRUE(holds(store_->snapshot(), acknowledged_));
  store_->close();
}

Mutation Trial::mutation_at(size_t request) const {
  return relabels_.contains(request) ? label_mutation(relabels_.at(request))
                                     : requests_.at(request).mutation();
}

void Trial::send(Store& store, size_t request) const {
  if (const auto error = start_write(store, mutation_at(request)).get();
      error && error->code() != Code::stale) {
    throw Error(*error);
  }
}

// Whether the snapshot has just what the first so many requests did.
::testing::AssertionResult Trial::holds(const Snapshot& snapshot, size_t requests) const {
  Rows rows;
  LabelModel labels;
  for (size_t i = 0; i < requests; ++i) {
    if (relabels_.contains(i)) {
      labels.apply(i + 1, relabels_.at(i));
    } else {
      const auto& [events, deleted] = requests_.at(i);
      events.empty() ? erase(rows, deleted) : add(rows, events);
    }
  }
  const StoreOptions options = with_expiry({});
  expire(rows, options.retention, options.clock());
  const auto same = same_rows(rows, scan(snapshot));
  return same ? labels.matches(snapshot) : same;
}

int Trial::on_sync(const File& file, const std::string& site) {
  before_step(fmt::format("sync {} at {}", file.path().string(), site));
  if (++syncs_ == plan_.at_sync) {
    mishap_site_ = site;
    killed_ = plan_.mishap == Mishap::kill;
    return EIO;
  }
  if (site == plan_.left_out) {
    skipped_a_sync_ = skipped_a_sync_ || cache_.is_dirty(file);
  } else {
    cache_.sync(file);
  }
  return 0;
}

void Trial::before_step(std::string_view step) {
  cache_.look();
  // Until a trial departs from the plain one, it would only repeat that one's checks.
  if (!loss_.empty() || (plan_.mishap != Mishap::none && mishap_site_.empty()) ||
      (!plan_.left_out.empty() && !skipped_a_sync_)) {
    return;
  }
  const size_t acknowledged = acknowledged_;
  for (const Spared spared :
       {Spared::nothing, Spared::names, Spared::newest_name, Spared::anything}) {
    const Image image = cache_.image(spared, dice_);
    uint64_t hash = acknowledged;
    for (const auto& [path, content] : image) {
      hash = stable_hash(content ? *content : path, stable_hash(path, hash));
    }
    try {
      if (checked_.insert(hash).second) {
        check(image, acknowledged, spared == Spared::anything && plan_.mishap == Mishap::none);
      }
    } catch (const std::exception& error) {
      loss_ = fmt::format("a power cut of kind {} before {}: {}", static_cast<int>(spared), step,
                          error.what());
      return;
    }
  }
}

// With `go_on` it also writes after whatever the cut left, and starts once more.
void Trial::check(const Image& image, size_t acknowledged, bool go_on) const {
  const TempDir copy;
  write_image(image, copy.path());
  for (int start = 0; start < (go_on ? 2 : 1); ++start) {
    StoreOptions options = with_expiry(small_options(copy.path() / kFolder));
    options.change_retention = plan_.change_retention;
    // On the stack, ThreadSanitizer would take its mutexes for earlier ones at the same addresses.
    const auto owner = std::make_unique<Store>(options);
    Store& store = *owner;
    const size_t found = store.snapshot().position;
    const auto same = holds(store.snapshot(), std::max(found, acknowledged));
    if (!same) {
      throw std::runtime_error(same.message());
    }
    check_history(store);
    if (go_on && start == 0) {
      send(store, found);
      acknowledged = found + 1;
    }
  }
}

// What history is left has no gap, and with a retention all of it is left.
void Trial::check_history(Store& store) const {
  const Position oldest = plan_.change_retention > 0 ? 1 : store.history().oldest();
  for (Position position = oldest; position <= store.snapshot().position; ++position) {
    if (store.history().read(position, position, 1).at(0)->mutation.bytes() !=
        mutation_at(position - 1).bytes()) {
      throw std::runtime_error(fmt::format("history is wrong at position {}", position));
    }
  }
}

// Has the mishap take the place of each sync in turn, until there is a loss. Returns that loss.
std::string try_at_each_sync(Plan plan, std::set<std::string>& sites) {
  for (plan.at_sync = 1;; ++plan.at_sync) {
    SCOPED_TRACE(fmt::format("seed {}, mishap at sync {}", plan.seed, plan.at_sync));
    const Trial trial(plan);
    if (trial.mishap_site().empty()) {
      return {};
    }
    if (!trial.loss().empty()) {
      return fmt::format("seed {}, mishap at sync {} ({}), then {}", plan.seed, plan.at_sync,
                         trial.mishap_site(), trial.loss());
    }
    sites.insert(trial.mishap_site());
  }
}

using PowerLossProperty = Seeded;
INSTANTIATE_TEST_SUITE_P(Seeds, PowerLossProperty, ::testing::Range(0, 2));

TEST_P(PowerLossProperty, CutAtAnyStepLosesNoAcknowledgedRequestAndTearsNone) {
  EXPECT_EQ(Trial({.seed = static_cast<uint64_t>(GetParam())}).loss(), "");
}

TEST(PowerLoss, CutAtAnyStepLosesNoRetainedHistory) {
  EXPECT_EQ(Trial({.seed = 4, .change_retention = kDay}).loss(), "");
}

TEST_P(PowerLossProperty, CutAtAnyStepKeepsLabelsAndTheirIndexInStep) {
  EXPECT_EQ(Trial({.seed = static_cast<uint64_t>(GetParam()), .labels = true}).loss(), "");
}

TEST(PowerLoss, CutDuringRecoveryFromAKillLosesNothing) {
  std::set<std::string> sites;
  EXPECT_EQ(try_at_each_sync({.seed = 2, .mishap = Mishap::kill}, sites), "");
  EXPECT_EQ(sites, sync_sites());
}

TEST(PowerLoss, FailedSyncMakesTheStoreReadOnlyAndLosesNothing) {
  std::set<std::string> sites;
  EXPECT_EQ(try_at_each_sync({.seed = 3, .mishap = Mishap::failed_sync}, sites), "");
  EXPECT_EQ(sites, sync_sites());
}

TEST(PowerLoss, LeavingOutAnyOneSyncLosesSomething) {
  std::set<std::string> reached;
  const std::set<std::string> sites = sync_sites();
  ASSERT_FALSE(sites.empty());
  for (const std::string& site : sites) {
    EXPECT_TRUE(!Trial({.left_out = site}).loss().empty() ||
                !try_at_each_sync({.mishap = Mishap::kill, .left_out = site}, reached).empty())
        << "nothing needs the sync at " << site;
  }
}

}  // namespace
}  // namespace tablesalt::testing
