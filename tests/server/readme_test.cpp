#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>

#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/test_server.h"

namespace tablesalt::testing {
namespace {

constexpr std::string_view kDefaultAddress = "localhost:7258";

struct Example {
  std::string command;
  std::string output;
};

// A line that starts with `$ ` is a command. Its output runs to the next one, or to the block's
// end.
std::vector<Example> readme_examples() {
  std::ifstream readme(TABLESALT_SOURCE "/README.md");
  std::vector<Example> examples;
  bool in_output = false;
  for (std::string line; std::getline(readme, line);) {
    if (line.starts_with("$ ")) {
      examples.push_back({.command = line.substr(2), .output = ""});
      in_output = true;
    } else if (line.starts_with("```")) {
      in_output = false;
    } else if (in_output) {
      examples.back().output += line + '\n';
    }
  }
  return examples;
}

// What a terminal would show, with CSV's CRLF as a plain line end. The flags turn off the user's
// .curlrc and proxy, and the progress meter that curl adds when it does not write to a terminal.
std::string shown_by(const std::string& command) {
  Process shell({"sh", "-c", R"(curl() { command curl -q -sS --noproxy '*' "$@"; }; )" + command});
  EXPECT_EQ(shell.wait(), 0) << shell.output();
  return boost::erase_all_copy(shell.output(), "\r");
}

using Readme = ServerTest;

TEST_F(Readme, ExamplesPrintWhatItShows) {
  const std::vector<Example> examples = readme_examples();
  ASSERT_FALSE(examples.empty());
  start();
  const std::string address = fmt::format("127.0.0.1:{}", port());
  for (const auto& [command, output] : examples) {
    SCOPED_TRACE(command);
    ASSERT_THAT(command, AllOf(StartsWith("curl "), HasSubstr(kDefaultAddress)));
    const std::string shown = shown_by(boost::replace_all_copy(command, kDefaultAddress, address));
    EXPECT_EQ(boost::trim_right_copy(shown), boost::trim_right_copy(output));
  }
}

}  // namespace
}  // namespace tablesalt::testing
