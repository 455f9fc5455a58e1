#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bench/options.h"

namespace tablesalt::bench {

// What to run. If it names nothing, that is the suites `ingest` and `queries`.
struct Plan {
  std::vector<std::string> suites;
  std::vector<std::string> only;  // Cases; of any suite, unless `suites` names some.
  Files files;
  std::filesystem::path chart;
};

// Each suite with its cases, a line each.
std::string describe_suites();

// Prints the report. A case that fails is reported, and the others still run. Returns whether all
// passed. Throws if the plan names a suite or a case that there is not.
bool run(const Plan& plan, const Options& options);

}  // namespace tablesalt::bench
