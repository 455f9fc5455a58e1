#include "bench/suite/key_model.h"

#include <algorithm>
#include <array>
#include <span>
#include <tuple>

namespace tablesalt::bench {
namespace {

constexpr size_t kTablets = 8;
constexpr size_t kBlockRows = 4096;

}  // namespace

KeyModel::KeyModel(Order order, const History& stored) : order_(order) {
  stored(every_device,
         [&](const Event& event) { rows_.push_back({std::string(event.device), event.time}); });
  std::ranges::sort(rows_, [&](const Row& left, const Row& right) { return before(left, right); });
}

double KeyModel::busiest_tablet_share(const History& writes) const {
  std::array<double, kTablets> counts{};
  double total = 0;
  writes(every_device, [&](const Event& event) {
    Row row{std::string(event.device), event.time};
    size_t tablet = kTablets - 1;
    while (tablet > 0 && before(row, rows_[rows_.size() * tablet / kTablets])) {
      --tablet;
    }
    counts[tablet] += 1;
    total += 1;
  });
  return std::ranges::max(counts) / total;
}

size_t KeyModel::rows_read(const Query& query) const {
  auto matches = [&](const Row& row) { return query.covers(row.zone) && query.covers(row.time); };
  size_t read = 0;
  for (size_t first = 0; first < rows_.size(); first += kBlockRows) {
    auto block = std::span(rows_).subspan(first, std::min(kBlockRows, rows_.size() - first));
    read += std::ranges::any_of(block, matches) ? block.size() : 0;
  }
  return read;
}

bool KeyModel::before(const Row& left, const Row& right) const {
  return order_ == Order::kTimeFirst
             ? std::tie(left.time, left.zone) < std::tie(right.time, right.zone)
             : std::tie(left.zone, left.time) < std::tie(right.zone, right.time);
}

}  // namespace tablesalt::bench
