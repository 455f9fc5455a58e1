#pragma once

#include <string>
#include <string_view>
#include <vector>

// Prints the report to standard output, each line as soon as it is known.
namespace tablesalt::bench {

void print_heading(std::string_view text);
void print_paragraph(std::string_view text);

// Begins a table whose first column holds names, and the others figures.
void print_columns(const std::vector<std::string>& titles);
void print_row(const std::vector<std::string>& cells);

}  // namespace tablesalt::bench
