#include "bench/report/markdown.h"

#include <iostream>

namespace tablesalt::bench {

void print_heading(std::string_view text) { std::cout << "\n## " << text << '\n' << std::flush; }

void print_paragraph(std::string_view text) { std::cout << '\n' << text << '\n' << std::flush; }

void print_columns(const std::vector<std::string>& titles) {
  std::vector<std::string> rule(titles.size(), "---:");
  rule.front() = "---";
  std::cout << '\n';
  print_row(titles);
  print_row(rule);
}

void print_row(const std::vector<std::string>& cells) {
  for (const std::string& cell : cells) {
    std::cout << "| " << cell << ' ';
  }
  std::cout << "|\n" << std::flush;
}

}  // namespace tablesalt::bench
