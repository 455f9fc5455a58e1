#include "bench/workload/reshape.h"

#include <algorithm>
#include <map>
#include <utility>

#include "bench/workload/random.h"
#include "tests/support/gzipped.h"

namespace tablesalt::bench {

void wrap_in_arrays(std::vector<Batch>& batches) {
  for (Batch& batch : batches) {
    std::ranges::replace(batch.body, '\n', ',');
    batch.body.back() = ']';
    batch.body.insert(0, 1, '[');
  }
}

void gzip_bodies(std::vector<Batch>& batches) {
  for (Batch& batch : batches) {
    batch.body = testing::gzip_of(batch.body);
    batch.gzipped = true;
  }
}

void send_singly(std::vector<Batch>& batches) {
  const std::vector<Batch> whole = std::exchange(batches, {});
  for (std::string_view line : split_lines(whole)) {
    batches.push_back({.body = std::string(line), .events = 1});
  }
}

void send_twice(std::vector<Batch>& batches) {
  for (Batch& batch : std::exchange(batches, {})) {
    batches.push_back(batch);
    batches.push_back(std::move(batch));
  }
}

void order_by_device(std::vector<Batch>& batches) {
  // In either encoding, what comes before the first comma or space after "device" ends in the id.
  auto device = [](std::string_view line) {
    return line.substr(0, line.find_first_of(", ", line.find("device")));
  };
  std::map<std::string_view, std::vector<std::string_view>> histories;
  for (std::string_view line : split_lines(batches)) {
    histories[device(line)].push_back(line);
  }
  std::vector<std::string_view> lines;
  for (const auto& [id, history] : histories) {
    lines.insert(lines.end(), history.begin(), history.end());
  }
  batches = pack_lines(lines);
}

void order_newest_first(std::vector<Batch>& batches) {
  std::vector<std::string_view> lines = split_lines(batches);
  std::ranges::reverse(lines);
  batches = pack_lines(lines);
}

void order_at_random(std::vector<Batch>& batches) {
  std::vector<std::string_view> lines = split_lines(batches);
  std::ranges::shuffle(lines, Random(1));
  batches = pack_lines(lines);
}

}  // namespace tablesalt::bench
