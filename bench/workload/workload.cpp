#include "bench/workload/workload.h"

#include <algorithm>
#include <utility>

namespace tablesalt::bench {
namespace {

// Ends a batch of wide events early, well within any server's limit on a body.
constexpr size_t kBatchBytes = 4 << 20;

// Fills one reused buffer and copies it out, so that no batch holds spare capacity.
class Packer {
 public:
  std::string& body() { return open_.body; }

  void end_event() {
    if (++open_.events == kBatchEvents || open_.body.size() >= kBatchBytes) {
      end_batch();
    }
  }

  std::vector<Batch> finish() {
    if (open_.events > 0) {
      end_batch();
    }
    return std::move(batches_);
  }

 private:
  void end_batch() {
    batches_.push_back(open_);
    open_.body.clear();
    open_.events = 0;
  }

  Batch open_;
  std::vector<Batch> batches_;
};

}  // namespace

Workload build_workload(const History& history, Encoding encoding, Time from) {
  return build_workload(
      history, [=](const Event& event, std::string& out) { encode(event, encoding, out); }, from);
}

Workload build_workload(const History& history, const Encoder& encoder, Time from) {
  Packer packer;
  Tally tally;
  history(every_device, [&](const Event& event) {
    if (event.time >= from) {
      encoder(event, packer.body());
      packer.end_event();
      ++tally.events;
      tally.values += event.readings.size();
    }
  });
  return {packer.finish(), tally};
}

std::vector<Batch> pack_lines(std::span<const std::string_view> lines) {
  Packer packer;
  for (std::string_view line : lines) {
    packer.body() += line;
    packer.end_event();
  }
  return packer.finish();
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    if (line.find_first_not_of(" \t\r\n") != std::string_view::npos) {
      lines.push_back(line);
    }
  }
  return lines;
}

std::vector<std::string_view> split_lines(std::span<const Batch> batches) {
  std::vector<std::string_view> lines;
  for (const Batch& batch : batches) {
    std::vector<std::string_view> more = split_lines(batch.body);
    lines.insert(lines.end(), more.begin(), more.end());
  }
  return lines;
}

}  // namespace tablesalt::bench
