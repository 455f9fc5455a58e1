#include <fmt/format.h>

#include <fstream>
#include <functional>

#include "bench/load/batches.h"
#include "bench/require.h"
#include "bench/server/tablesalt.h"
#include "bench/suite/intake.h"
#include "bench/suite/wide/wide.h"
#include "bench/workload/reshape.h"
#include "bench/workload/senders.h"

namespace tablesalt::bench {
namespace {

// One way to get the trial's events into a server.
struct Way {
  std::function<void(const Tablesalt&)> send;
  Tally stored;
  History expected;
};

Way posting(Workload workload, History expected) {
  return {[batches = std::move(workload.batches)](const Tablesalt& server) {
            post_batches(server, batches);
          },
          workload.stored, std::move(expected)};
}

Way plain_way(const Fleet& fleet, bool singly) {
  Workload workload = build_workload(fleet.history(), Encoding::kJson);
  if (singly) {
    send_singly(workload.batches);
  }
  return posting(std::move(workload), fleet.history());
}

Way way_of(const Sender& sender, const Trial& trial) {
  Workload workload = build_workload(
      trial.fleet.history(),
      [&](const Event& event, std::string& out) { out.append(sender.message(event)) += '\n'; });
  if (trial.singly) {
    send_singly(workload.batches);
  }
  for (Batch& batch : workload.batches) {
    batch.suffix = sender.suffix;
    batch.events *= sender.splits_events ? trial.fleet.fields : 1;
  }
  workload.stored.values += workload.stored.events * sender.added_readings.size();
  return posting(std::move(workload), sender.as_stored(trial.fleet.history()));
}

Way importing(const Fleet& fleet, Encoding encoding, const std::filesystem::path& file) {
  const Workload workload = build_workload(fleet.history(), encoding);
  std::ofstream text(file);
  if (encoding == Encoding::kCsv) {
    text << fmt::format("device,ts,{}\n", fmt::join(fleet.field_names(), ","));
  }
  for (const Batch& batch : workload.batches) {
    text << batch.body;
  }
  require(text.flush().good(), "cannot write {}", file.string());
  return {[file](const Tablesalt& server) { server.import({file}); }, workload.stored,
          fleet.history()};
}

void time_beside_plain(std::string_view name, const Way& way, const Way& plain,
                       const Trial& trial) {
  PerSide<Samples> ms;
  for (int round = 0; round < trial.options.rounds(); ++round) {
    for (Side side : {kSubject, kBaseline}) {
      const Way& taken = side == kSubject ? way : plain;
      const Tablesalt server(trial.options);
      const Stopwatch watch;
      taken.send(server);
      ms[side].add(watch.ms());
      check_stored(server, trial.fleet, taken.stored, taken.expected);
    }
  }
  trial.add(name, ms[kSubject], "plain POSTs", ms[kBaseline]);
}

}  // namespace

void time_senders(const Trial& trial) {
  const Way plain = plain_way(trial.fleet, trial.singly);
  for (const Sender& sender : senders()) {
    time_beside_plain(sender.name, way_of(sender, trial), plain, trial);
  }
}

void time_imports(const Trial& trial) {
  const Way plain = plain_way(trial.fleet, false);
  const TempDir folder;
  time_beside_plain("import of CSV",
                    importing(trial.fleet, Encoding::kCsv, folder.path() / "fleet.csv"), plain,
                    trial);
  time_beside_plain("import of JSON Lines",
                    importing(trial.fleet, Encoding::kJson, folder.path() / "fleet.jsonl"), plain,
                    trial);
}

}  // namespace tablesalt::bench
