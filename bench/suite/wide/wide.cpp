#include "bench/suite/wide/wide.h"

#include <array>
#include <memory>

#include "bench/report/markdown.h"
#include "bench/suite/intake.h"
#include "bench/suite/suites.h"

namespace tablesalt::bench {
namespace {

constexpr Fleet kSmall{.devices = 100, .ticks = 10};

struct Part {
  const char* name;
  const char* title;
  void (*time)(const Trial&);
  size_t large_ticks;
};

constexpr auto kParts = std::to_array<Part>({
    {"senders", "Presets and pointers, one to a request and in batches", time_senders, 75},
    {"import", "tablesalt import", time_imports, 250},
    {"reads", "Read routes, formats and orders", time_reads, 75},
    {"backup", "Backup", time_backup, 1080},
    {"start", "Start until ready", time_starts, 360},
});

void run(const Part& part, const Options& options, Ranking& ranking) {
  const Fleet large = scaled_fleet(options, part.large_ticks);
  print_heading(fmt::format("{}: {} events (small) and {} (large)", part.title,
                            figure(kSmall.events()), figure(large.events())));
  Ranking::print_head();
  part.time({"small", kSmall, true, options, ranking});
  part.time({"large", large, false, options, ranking});
}

}  // namespace

std::vector<Case> wide_cases() {
  auto ranking = std::make_shared<Ranking>();
  std::vector<Case> cases;
  cases.reserve(kParts.size() + 1);
  for (const Part& part : kParts) {
    cases.push_back(
        {part.name, [ranking, &part](const Options& options) { run(part, options, *ranking); }});
  }
  cases.push_back({"ranking", [ranking](const Options&) {
                     print_heading("Ranked by distance from the baseline, worst first");
                     ranking->print();
                   }});
  return cases;
}

}  // namespace tablesalt::bench
