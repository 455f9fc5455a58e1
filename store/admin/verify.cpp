#include "store/admin/verify.h"

#include "store/data_folder.h"
#include "store/log/log_reader.h"

namespace tablesalt {
namespace {

uint64_t read_all(const Run& run, Part part) {
  const auto source = run.source(part, std::make_shared<const Selection>());
  uint64_t rows = 0;
  for (Key from; const auto batch = source->read(from);) {
    rows += batch->size();
  }
  return rows;
}

}  // namespace

Verdict verify(const Path& folder, const std::function<void(uint64_t, uint64_t)>& progress) {
  const DataFolder data(std::make_shared<Disk>(), folder);
  const Catalog catalog = data.read_catalog();
  Verdict verdict;
  const auto check = [&](auto read) {
    try {
      read();
    } catch (const Error& error) {
      verdict.damage.push_back(error.message());
    }
  };
  check([&] {
    const auto count = [&](Position, const Mutation& mutation) {
      verdict.logged_events += mutation.events();
    };
    if (!catalog.replica) {
      verdict.torn_bytes = read_log(data.log(), catalog.epoch, catalog.flushed, count).torn_bytes;
    }
  });
  // The history that change_retention keeps.
  if (const auto segments = list_segments(data.log()); !catalog.replica && verdict.damage.empty()) {
    check(
        [&] { read_log(data.log(), catalog.epoch, segments.front().first - 1, [](auto&&...) {}); });
  }
  const uint64_t total_bytes = catalog.bytes();
  uint64_t done_bytes = 0;
  catalog.for_each_file([&](const Run& run) {
    ++verdict.runs;
    check([&] {
      verdict.rows += read_all(run, Part::rows);
      read_all(run, Part::summary);
    });
    done_bytes += run.info().seal.bytes;
    if (progress) {
      progress(done_bytes, total_bytes);
    }
  });
  return verdict;
}

}  // namespace tablesalt
