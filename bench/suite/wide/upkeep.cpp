#include "bench/load/batches.h"
#include "bench/suite/intake.h"
#include "bench/suite/sides.h"
#include "bench/suite/wide/wide.h"
#include "tests/support/files.h"

namespace tablesalt::bench {
namespace {

double time_start(Server& server, const Fleet& fleet, Tally stored) {
  const Stopwatch watch;
  server.start();
  const double ms = watch.ms();
  check_stored(server, fleet, stored);
  return ms;
}

// The peer may lose writes when it is killed, so only its clean start can be checked.
Samples time_peer_starts(const Trial& trial) {
  Samples ms;
  if (trial.options.with_peer) {
    Peer peer(trial.options);
    const Tally stored = load_fleet(peer, trial.fleet, Encoding::kLineProtocol);
    for (int round = 0; round < trial.options.rounds(); ++round) {
      peer.stop();
      ms.add(time_start(peer, trial.fleet, stored));
    }
  }
  return ms;
}

}  // namespace

// Each backup is restored and checked, and the next is taken from the restored server. `tar` is
// spared the log, as a backup is: after a flush it holds nothing that the runs do not.
void time_backup(const Trial& trial) {
  Tablesalt server(trial.options);
  const Tally stored = load_fleet(server, trial.fleet);
  const TempDir folder;
  const std::filesystem::path file = folder.path() / "backup.tar";
  PerSide<Samples> ms;
  for (int round = 0; round < trial.options.rounds(); ++round) {
    server.compact();
    wait_until_idle(server.pid());
    const Stopwatch copy;
    testing::run_program(
        {"tar", "-cf", folder.path() / "copy.tar", "-C", server.data(), "--exclude=./log", "."});
    ms[kBaseline].add(copy.ms());
    const Stopwatch backup;
    testing::write_file(file, server.get("/v1/admin/backup"));
    ms[kSubject].add(backup.ms());
    server.restore(testing::read_file(file));
    check_stored(server, trial.fleet, stored);
  }
  trial.add("backup to a file", ms[kSubject], "tar of the folder", ms[kBaseline]);
}

void time_starts(const Trial& trial) {
  const Workload workload = build_workload(trial.fleet.history(), Encoding::kJson);
  Samples after_kill;
  Samples after_stop;
  for (int round = 0; round < trial.options.rounds(); ++round) {
    Tablesalt server(trial.options);
    post_batches(server, workload.batches);
    server.kill();
    after_kill.add(time_start(server, trial.fleet, workload.stored));
    server.stop();
    after_stop.add(time_start(server, trial.fleet, workload.stored));
  }
  const Samples peer = time_peer_starts(trial);
  trial.add("start after a clean stop", after_stop, "the peer after a clean stop", peer);
  trial.add("start after kill -9", after_kill, "the peer after a clean stop", peer);
}

}  // namespace tablesalt::bench
