#pragma once

#include <string>
#include <utility>
#include <vector>

#include "bench/require.h"
#include "tests/support/process.h"

namespace tablesalt::bench {

// Runs a program to its end. Throws, with what it printed, unless it exits with 0.
inline void run_program(std::vector<std::string> argv) {
  const std::string name = argv.at(0);
  testing::Process process(std::move(argv));
  const int status = process.wait();
  require(status == 0, "{} exited with {}:\n{:.2000}", name, status, process.output());
}

}  // namespace tablesalt::bench
