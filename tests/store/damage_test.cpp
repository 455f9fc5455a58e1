#include <fcntl.h>
#include <spdlog/sinks/ostream_sink.h>

#include <sstream>

#include "store/admin/verify.h"
#include "tests/store/scratch_store.h"

namespace tablesalt::testing {
namespace {

// In place, so that a process that has the file open sees it. A second flip mends the first.
void flip(const Path& path, size_t byte, size_t bit) {
  const File file(path, O_RDWR);
  std::string bytes = file.read(byte, 1);
  bytes.at(0) ^= static_cast<char>(1 << bit);
  Disk().write(file, byte, bytes);
}

std::map<Path, uint64_t> fingerprint(const Path& folder) {
  std::map<Path, uint64_t> hashes;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    hashes[entry.path()] = entry.is_regular_file() ? stable_hash(read_file(entry.path())) : 0;
  }
  return hashes;
}

::testing::AssertionResult verify_blames(const Path& folder, const Path& file) {
  std::vector<std::string> damage;
  if (const auto error = error_of([&] { damage = verify(folder).damage; })) {
    damage = {error->message()};
  }
  return ::testing::AssertionResult(damage.size() == 1 &&
                                    damage.front().find(file.string()) != std::string::npos)
         << "verify found " << ::testing::PrintToString(damage);
}

// A store with one run in each tablet. The first tablet's is the victim.
class RunDamage : public Seeded {
 protected:
  RunDamage() : dice_(GetParam(), 8, 4000) {
    // A run that is small lies in LMDB's own pages; a larger one has pages of values.
    store_.write_and_flush(dice_.events(GetParam() % 2 == 0 ? 30 : 2500));
    victim_ = store_->snapshot().catalog->tablets[0].front().runs.front()->path();
    whole_ = read_file(victim_);
    for (const auto& row : store_.acknowledged) {
      tablets_.at(salt_of(row.first.device, 2)).insert(row);
    }
  }

  // Some in every page, and more in the headers of pages.
  std::vector<size_t> places() {
    std::vector<size_t> bytes;
    for (size_t page = 0; page < whole_.size(); page += 4096) {
      for (size_t i = 0; i < 12; ++i) {
        bytes.push_back(page + dice_.below(i < 6 ? 4096 : 24 * (i - 5)));
      }
      bytes.push_back(page + 4095);
    }
    return bytes;
  }

  std::vector<size_t> shorter_sizes() {
    return {0, 1, 4096, 8192, dice_.below(whole_.size()), whole_.size() - 4096, whole_.size() - 1};
  }

  // Returns whether reading the victim failed. It must name the file, or else give the right rows.
  bool read_fails() {
    const Snapshot snapshot = store_->snapshot();
    const auto error = error_of([&] {
      EXPECT_TRUE(same_rows(tablets_[0], scan(snapshot, {}, {.tablet = 0})));
      const Rows summary = scan(snapshot, {}, {.part = Part::summary, .tablet = 0});
      EXPECT_TRUE(same_rows(last_readings(tablets_[0]), last_readings(summary)));
    });
    if (error) {
      EXPECT_TRUE(is_error(error, Code::damaged, victim_.string()));
      EXPECT_EQ(store_->status().tablets[0].damaged_runs, 1U);
    }
    return error.has_value();
  }

  void expect_found_after_a_restart() {
    store_.stop();
    EXPECT_TRUE(verify_blames(store_.options.folder, victim_));
    EXPECT_TRUE(read_fails());
    EXPECT_TRUE(same_rows(tablets_[1], scan(store_->snapshot(), {}, {.tablet = 1})));
  }

  Dice dice_;
  ScratchStore store_;
  Path victim_;
  std::string whole_;
  std::array<Rows, 2> tablets_;
};

INSTANTIATE_TEST_SUITE_P(Seeds, RunDamage, ::testing::Range(0, 2));

TEST_P(RunDamage, FlippedBitIsAnErrorThatNamesTheFile) {
  for (const size_t byte : places()) {
    SCOPED_TRACE(fmt::format("byte {}", byte));
    const size_t bit = dice_.below(8);
    flip(victim_, byte, bit);
    expect_found_after_a_restart();
    flip(victim_, byte, bit);
  }
}

TEST_P(RunDamage, TruncatedOrMissingFileIsAnErrorThatNamesIt) {
  for (const size_t size : shorter_sizes()) {
    SCOPED_TRACE(fmt::format("{} bytes", size));
    write_file(victim_, whole_.substr(0, size));
    expect_found_after_a_restart();
  }
  remove(victim_);
  expect_found_after_a_restart();
}

TEST_P(RunDamage, BitFlippedInAnOpenFileNeverGivesAWrongRow) {
  ASSERT_FALSE(read_fails());
  size_t failures = 0;
  const size_t step = std::max<size_t>(whole_.size() / 300, 1);
  for (size_t byte = 0; byte < whole_.size(); byte += step) {
    SCOPED_TRACE(fmt::format("byte {}", byte));
    const size_t bit = dice_.below(8);
    flip(victim_, byte, bit);
    failures += read_fails() ? 1 : 0;
    flip(victim_, byte, bit);
  }
  EXPECT_GT(failures, 0U);
}

TEST_P(RunDamage, TruncationOfAnOpenFileNeverGivesAWrongRow) {
  for (const size_t size : shorter_sizes()) {
    SCOPED_TRACE(fmt::format("{} bytes", size));
    write_file(victim_, whole_);
    ASSERT_FALSE(read_fails());
    resize_file(victim_, size);
    EXPECT_TRUE(read_fails() || size > 8192);  // its first two pages hold no rows
  }
}

TEST_P(RunDamage, WritesAndCompactionGoOnAroundIt) {
  store_.stop();
  store_.options.memtable_bytes = 1;
  resize_file(victim_, 100);
  for (size_t flush = 0; flush < 3 * kMaxBacklog; ++flush) {
    store_.write(dice_.events(20));
  }
  store_->flush();
  await_compaction(*store_);
  for (size_t tablet = 0; tablet < 2; ++tablet) {
    EXPECT_LT(store_->snapshot().catalog->tablets[tablet].size(), kMaxBacklog);
  }
  EXPECT_TRUE(is_error(error_of([&] { store_->compact(); }), Code::damaged, victim_.string()));

  store_.stop();
  write_file(victim_, whole_);
  EXPECT_TRUE(store_.has_all_rows());
}

// As damage, compaction leaves the run alone. As a failure, it would retry until writes stopped.
TEST(Damage, BadSectorCountsAsDamage) {
  const File file("/proc/self/mem", O_RDONLY);  // its first page gives EIO, as a bad sector does
  EXPECT_TRUE(is_error(error_of([&] { file.read(0, 1); }), Code::damaged));
}

// A stopped store with runs, and a log of two segments that each hold three requests.
class FolderDamage : public ::testing::Test {
 protected:
  FolderDamage() {
    Dice dice(1, 4);
    store_.write_and_flush(dice.events(20));
    for (int request = 0; request < 6; ++request) {
      before_last_ = store_.acknowledged;
      store_.write(dice.events(2));
      if (request % 3 == 2) {
        store_.stop();
      }
    }
    write_file(folder_ / "runs" / "0000000099.run", "a stray that a good start would remove");
  }

  // Where each frame of a segment starts, and where the last ends.
  std::vector<size_t> frames_of(const Segment& segment) const {
    const uint64_t epoch = DataFolder(store_.disk, folder_).read_catalog().epoch;
    const std::string bytes = read_file(segment.path);
    std::vector<size_t> starts{kSegmentHeaderBytes};
    while (const auto frame = frame_at(std::string_view(bytes).substr(starts.back()),
                                       frame_seed(epoch, segment))) {
      starts.push_back(starts.back() + frame->bytes);
    }
    return starts;
  }

  void expect_refusal(const Path& file, Code code = Code::damaged) {
    const auto before = fingerprint(folder_);
    EXPECT_TRUE(is_error(error_of([&] { Store{store_.options}; }), code, file.string()));
    EXPECT_TRUE(verify_blames(folder_, file));
    EXPECT_EQ(fingerprint(folder_), before);
  }

  void expect_refusal_of_flip(const Path& file, size_t byte) {
    SCOPED_TRACE(fmt::format("byte {}", byte));
    flip(file, byte, byte % 8);
    expect_refusal(file, byte >= 8 && byte < 12 ? Code::unknown_format : Code::damaged);
    flip(file, byte, byte % 8);
  }

  // Starts the store, and returns what it logs meanwhile.
  std::string start() const {
    std::ostringstream log;
    const auto usual = spdlog::default_logger();
    spdlog::set_default_logger(std::make_shared<spdlog::logger>(
        "test", std::make_shared<spdlog::sinks::ostream_sink_mt>(log)));
    EXPECT_FALSE(error_of([&] { Store{store_.options}; }));
    spdlog::set_default_logger(usual);
    return log.str();
  }

  ScratchStore store_;
  Rows before_last_;
  Path folder_ = store_.options.folder;
  Path catalog_ = folder_ / "catalog";
  Segment older_ = segment_in(folder_ / "log", 2);
  Segment newer_ = segment_in(folder_ / "log", 5);
};

TEST_F(FolderDamage, VerifyCountsWhatASoundFolderHoldsAndChangesNothing) {
  const auto before = fingerprint(folder_);
  std::pair<uint64_t, uint64_t> progress;
  const Verdict verdict =
      verify(folder_, [&](uint64_t done, uint64_t all) { progress = {done, all}; });
  EXPECT_TRUE(verdict.damage.empty());
  EXPECT_EQ(verdict.logged_events, 12U);
  EXPECT_EQ(verdict.torn_bytes, 0U);
  EXPECT_EQ(fingerprint(folder_), before);
  EXPECT_EQ(verdict.rows, store_->snapshot().stored_rows({}));
  EXPECT_EQ(progress.first, store_->snapshot().catalog->bytes());
  EXPECT_EQ(progress.first, progress.second);
  EXPECT_TRUE(store_.has_no_stray_runs());
}

TEST_F(FolderDamage, AnyFlipOrCutInTheCatalogStopsTheStart) {
  const size_t size = file_size(catalog_);
  for (size_t byte = 0; byte < size; ++byte) {
    expect_refusal_of_flip(catalog_, byte);
  }
  for (size_t left = size; left-- > 0;) {
    resize_file(catalog_, left);
    expect_refusal(catalog_);
  }
}

TEST_F(FolderDamage, FlipBeforeTheLogsLastFrameStopsTheStart) {
  for (const Segment& segment : {older_, newer_}) {
    const std::vector<size_t> starts = frames_of(segment);
    ASSERT_EQ(starts.size(), 4U);
    for (size_t byte = 0; byte < kSegmentHeaderBytes; ++byte) {
      expect_refusal_of_flip(segment.path, byte);
    }
    for (size_t frame = 0; frame < (segment.first == older_.first ? 3 : 2); ++frame) {
      // Its last bytes may be padding.
      for (size_t byte = starts[frame]; byte + kFrameAlignment <= starts[frame + 1]; byte += 3) {
        expect_refusal_of_flip(segment.path, byte);
      }
    }
  }
}

TEST_F(FolderDamage, CutInAnOlderSegmentStopsTheStart) {
  const std::vector<size_t> starts = frames_of(older_);
  for (const size_t size : {starts[2] + 30, starts[2], starts[0], size_t{0}}) {
    resize_file(older_.path, size);
    expect_refusal(older_.path);
  }
}

TEST_F(FolderDamage, MissingFileStopsTheStart) {
  const Path aside = store_.temp.path() / "aside";
  for (const Path& path : {catalog_, older_.path, folder_ / "log", folder_ / "runs"}) {
    rename(path, aside);
    expect_refusal(path);
    rename(aside, path);
  }
  EXPECT_TRUE(store_.has_all_rows());
}

TEST_F(FolderDamage, LogThatCannotBeListedIsNotTakenForEmpty) {
  EXPECT_TRUE(is_error(error_of([&] { list_segments(catalog_); }), Code::io_error, "cannot list"));
}

TEST_F(FolderDamage, UnknownFormatVersionIsRefusedWithTheFolderUntouched) {
  for (const Path& file : {catalog_, newer_.path}) {
    flip(file, 8, 1);
    expect_refusal(file, Code::unknown_format);
    EXPECT_TRUE(is_error(error_of([&] { *store_; }), Code::unknown_format, "format version 3"));
    flip(file, 8, 1);
  }
}

TEST_F(FolderDamage, CutTailIsLoggedWithItsSizeAndWritesGoOnAfterIt) {
  resize_file(newer_.path, frames_of(newer_)[2] + 30);
  const Verdict verdict = verify(folder_);
  EXPECT_TRUE(verdict.damage.empty());
  EXPECT_EQ(verdict.torn_bytes, 30U);
  const std::string log = start();
  EXPECT_NE(log.find("cut 30 bytes"), std::string::npos) << log;
  EXPECT_NE(log.find(newer_.path.string()), std::string::npos) << log;

  store_.acknowledged = before_last_;
  store_.write(Dice(2).events(5));
  store_.stop();
  EXPECT_EQ(start().find("cut "), std::string::npos);
  EXPECT_TRUE(store_.has_all_rows());
}

TEST_F(FolderDamage, OldFramesInAReusedSegmentAreNeitherReplayedNorCalledTorn) {
  Dice dice(2);
  for (const size_t events : {200, 200, 1}) {
    store_->flush();
    store_.write(dice.events(events));
  }
  store_.stop();
  const Verdict verdict = verify(folder_);
  EXPECT_EQ(verdict.logged_events, 1U);
  EXPECT_EQ(verdict.torn_bytes, 0U);
  EXPECT_TRUE(store_.has_all_rows());
}

}  // namespace
}  // namespace tablesalt::testing
