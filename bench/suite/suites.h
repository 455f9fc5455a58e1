#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/options.h"

namespace tablesalt::bench {

// A measurement that prints its figures, and throws if a server fails or answers wrongly.
struct Case {
  std::string name;
  std::function<void(const Options&)> run;
};

// Any of a suite's cases may be left out, but they run in this order. They may share servers, which
// live as long as the cases do.
std::vector<Case> ingest_cases();
std::vector<Case> query_cases();
std::vector<Case> shape_cases();
std::vector<Case> scale_cases();
std::vector<Case> sql_cases();
std::vector<Case> erase_cases();
std::vector<Case> key_cases();
std::vector<Case> change_cases();
std::vector<Case> access_cases();
std::vector<Case> prometheus_cases();
std::vector<Case> label_cases();
std::vector<Case> mixed_cases();
std::vector<Case> cluster_cases();
std::vector<Case> wide_cases();

Case files_case(const Files& files);

}  // namespace tablesalt::bench
