#include "bench/plan.h"

#include <malloc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>
#include <utility>

#include "bench/report/machine.h"
#include "bench/report/markdown.h"
#include "bench/require.h"
#include "bench/server/peer.h"
#include "bench/suite/suites.h"

namespace tablesalt::bench {
namespace {

struct Suite {
  std::string_view name;
  std::vector<Case> (*cases)();
  bool by_default = false;
};

constexpr auto kSuites = std::to_array<Suite>({{"ingest", ingest_cases, true},
                                               {"queries", query_cases, true},
                                               {"mixed", mixed_cases},
                                               {"shapes", shape_cases},
                                               {"wide", wide_cases},
                                               {"cluster", cluster_cases},
                                               {"scale", scale_cases},
                                               {"sql", sql_cases},
                                               {"erase", erase_cases},
                                               {"keys", key_cases},
                                               {"changes", change_cases},
                                               {"prometheus", prometheus_cases},
                                               {"labels", label_cases},
                                               {"access", access_cases}});

bool lists(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

bool includes(const Plan& plan, const Suite& suite) {
  if (!plan.suites.empty()) {
    return lists(plan.suites, suite.name);
  }
  return !plan.only.empty() || (suite.by_default && plan.files.folder.empty());
}

std::vector<Case> choose_cases(const Plan& plan) {
  std::vector<Case> chosen;
  for (const Suite& suite : kSuites) {
    for (Case& each : suite.cases()) {
      if (includes(plan, suite) && (plan.only.empty() || lists(plan.only, each.name))) {
        chosen.push_back(std::move(each));
      }
    }
  }
  for (const std::string& name : plan.suites) {
    require(std::ranges::count(kSuites, name, &Suite::name) > 0, "no suite is named {}", name);
  }
  for (const std::string& name : plan.only) {
    require(std::ranges::count(chosen, name, &Case::name) > 0, "no chosen suite has {}", name);
  }
  if (!plan.files.folder.empty()) {
    chosen.push_back(files_case(plan.files));
  }
  return chosen;
}

void print_preamble(const Options& options) {
  std::string machine = describe_machine(options.scratch);
  std::cout << "# tablesalt"
            << (options.with_peer ? " beside VictoriaMetrics " + Peer::version() : "") << '\n';
  print_paragraph(machine);
  print_paragraph(
      "tablesalt syncs every write before it replies; VictoriaMetrics does not. A figure is the "
      "median of alternating rounds, ± half their range.");
}

// Keeps freed memory for reuse, so that a large reply is not timed with page faults of ours.
void keep_freed_memory() {
  ::mallopt(M_MMAP_MAX, 0);
  ::mallopt(M_TRIM_THRESHOLD, -1);
}

bool passes(const Case& each, const Options& options) {
  try {
    each.run(options);
    return true;
  } catch (const std::exception& error) {
    std::cerr << "FAILED " << each.name << ": " << error.what() << '\n';
    return false;
  }
}

}  // namespace

std::string describe_suites() {
  std::string text;
  for (const Suite& suite : kSuites) {
    text += fmt::format("  {:10}", suite.name);
    for (const Case& each : suite.cases()) {
      text.append(" ").append(each.name);
    }
    text += '\n';
  }
  return text;
}

bool run(const Plan& plan, const Options& options) {
  std::vector<Case> cases = choose_cases(plan);
  require(plan.chart.empty() || options.with_peer, "a chart needs the peer");
  print_preamble(options);
  ::setenv("TMPDIR", options.scratch.c_str(), 1);  // For a cluster's data, and files to import.
  keep_freed_memory();
  bool all_passed = true;
  for (Case& each : cases) {
    // Dropping a case stops the servers that no later case shares.
    all_passed = passes(std::exchange(each, {}), options) && all_passed;
    ::malloc_trim(0);
  }
  if (!plan.chart.empty()) {
    options.chart->write(plan.chart, "VictoriaMetrics " + Peer::version());
  }
  return all_passed;
}

}  // namespace tablesalt::bench
