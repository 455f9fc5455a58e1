#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "bench/report/markdown.h"
#include "bench/suite/intake.h"
#include "bench/suite/sides.h"
#include "bench/suite/suites.h"
#include "bench/workload/reshape.h"

namespace tablesalt::bench {
namespace {

constexpr size_t kEvents = 1'000'000;

enum class ForPeer {
  kSame,
  kPlain,  // The shape is one of JSON alone, so the peer's figures are those of the plain shape.
  kNothing,
};

struct Shape {
  const char* name;
  Fleet fleet;  // Its ticks follow from `events`.
  size_t events = kEvents;
  Encoding encoding = Encoding::kJson;
  void (*reshape)(std::vector<Batch>&) = nullptr;
  ForPeer for_peer = ForPeer::kSame;
  Peer::Repeats repeats = Peer::Repeats::kKept;
  bool tls = false;
  int rounds = 3;
};

using enum Content;
using enum Encoding;
using enum ForPeer;

constexpr auto kShapes = std::to_array<Shape>({
    {.name = "plain"},
    {.name = "arrays", .reshape = wrap_in_arrays, .for_peer = kPlain},
    {.name = "rfc3339", .encoding = kJsonWithTextTimes, .for_peer = kPlain},
    {.name = "key-order", .encoding = kJsonWithShuffledKeys, .for_peer = kPlain},
    {.name = "nested", .fleet = {.content = kNested}, .for_peer = kPlain},
    {.name = "sparse-fields", .fleet = {.content = kSparse}},
    {.name = "gzip", .reshape = gzip_bodies},
    {.name = "over-tls", .tls = true},
    {.name = "1-device", .fleet = {.devices = 1}},
    {.name = "million-devices",
     .fleet = {.devices = 1'000'000, .fields = 1},
     .events = 2 * kEvents,
     .rounds = 1},
    {.name = "1-field", .fleet = {.fields = 1}},
    {.name = "200-fields", .fleet = {.devices = 200, .fields = 200}, .events = kEvents / 20},
    {.name = "strings-booleans", .fleet = {.content = kText}, .for_peer = kNothing},
    {.name = "booleans", .fleet = {.content = kBooleans}},
    {.name = "full-precision", .fleet = {.content = kFullPrecision}},
    {.name = "by-device", .reshape = order_by_device},
    {.name = "newest-first", .reshape = order_newest_first},
    {.name = "shuffled", .reshape = order_at_random},
    {.name = "twice", .reshape = send_twice, .repeats = Peer::Repeats::kMerged},
    {.name = "new-names", .fleet = {.content = kInventedNames}},
});

struct Figures {
  Samples rate;
  Samples cpu_ns;
  Samples p99_ms;
  Samples peak_mb;

  void add(const Intake& intake) {
    rate.add(intake.events_per_second);
    cpu_ns.add(intake.cpu_ns_per_event);
    p99_ms.add(intake.p99_reply_ms);
    peak_mb.add(intake.peak_mb);
  }
};

Workload build_shaped(const Shape& shape, const Fleet& fleet, Side side) {
  Workload workload =
      build_workload(fleet.history(), side == kSubject ? shape.encoding : encoding_for(side));
  if (shape.reshape != nullptr) {
    shape.reshape(workload.batches);
  }
  return workload;
}

PerSide<Figures> measure(const Shape& shape, Options options) {
  options.with_peer = options.with_peer && shape.for_peer == kSame;
  Fleet fleet = shape.fleet;
  fleet.devices = std::min(fleet.devices, options.scaled(shape.events));
  fleet.ticks = options.scaled(shape.events) / fleet.devices;
  PerSide<Workload> workloads;
  for (Side side : sides(options)) {
    workloads[side] = build_shaped(shape, fleet, side);
  }
  PerSide<Figures> figures;
  for (int round = 0; round < options.rounds(shape.rounds); ++round) {
    for (Side side : sides(options)) {
      auto server = start_server(side, options, shape.repeats, shape.tls);
      figures[side].add(measure_intake(*server, workloads[side].batches));
      check_stored(*server, fleet, workloads[side].stored);
    }
  }
  return figures;
}

// One row a shape. The first row is always the plain shape, which the others are shares of.
class ShapeTable {
 public:
  void add(const Shape& shape, const Options& options) {
    if (!plain_) {
      print_head(options);
      plain_ = measure(kShapes.front(), options);
      print(kShapes.front(), *plain_);
    }
    if (&shape != &kShapes.front()) {
      print(shape, measure(shape, options));
    }
  }

 private:
  static void print_head(const Options& options) {
    print_heading(fmt::format("Shapes: {} events each", figure(options.scaled(kEvents))));
    print_paragraph(
        "`200-fields` has a twentieth of the events, and so as many values. "
        "`million-devices` has two events of one field from each, in one round. The rate of "
        "`twice` counts both copies. Where a shape is only another way to write JSON, the peer's "
        "figures are those of `plain`. The peer stores no strings, and rounds `full-precision`.");
    print_columns({"shape", "events/s", "of plain", "CPU, ns an event", "99th percentile, ms",
                   "peak MB", "peer events/s", "peer peak MB", "ratio"});
  }

  void print(const Shape& shape, const PerSide<Figures>& figures) const {
    const Figures& ours = figures[kSubject];
    const Figures& peer = (shape.for_peer == kPlain ? *plain_ : figures)[kBaseline];
    double share = ours.rate.median() / (*plain_)[kSubject].rate.median();
    print_row({shape.name, ours.rate.summary(), fmt::format("{:.0f}%", 100 * share),
               figure(ours.cpu_ns.median()), figure(ours.p99_ms.median()), ours.peak_mb.summary(),
               peer.rate.summary(), peer.peak_mb.summary(),
               ratio(Kind::kRate, ours.rate, peer.rate)});
  }

  std::optional<PerSide<Figures>> plain_;
};

}  // namespace

std::vector<Case> shape_cases() {
  auto table = std::make_shared<ShapeTable>();
  std::vector<Case> cases;
  cases.reserve(kShapes.size());
  for (const Shape& shape : kShapes) {
    cases.push_back(
        {shape.name, [table, &shape](const Options& options) { table->add(shape, options); }});
  }
  return cases;
}

}  // namespace tablesalt::bench
