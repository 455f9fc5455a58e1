#include <gmock/gmock.h>

#include <fstream>
#include <map>

#include "config/settings.h"

namespace tablesalt::testing {
namespace {

// The keys before the first table, commented out or not, with their values unquoted.
std::map<std::string, std::string> packaged_values() {
  std::map<std::string, std::string> values;
  std::ifstream file(TABLESALT_SOURCE "/deploy/tablesalt.toml");
  for (std::string line; std::getline(file, line) && !line.starts_with("#[");) {
    const size_t equals = line.find(" = ");
    if (equals != std::string::npos && !line.starts_with("# ")) {
      const size_t start = line.starts_with('#') ? 1 : 0;
      std::string& value = values[line.substr(start, equals - start)] = line.substr(equals + 3);
      std::erase(value, '"');
    }
  }
  return values;
}

TEST(PackagedConfig, HasEverySettingAndNoOther) {
  auto values = packaged_values();
  for (const Setting& setting : settings()) {
    EXPECT_EQ(values.erase(std::string(setting.name)), 1) << setting.name;
  }
  EXPECT_THAT(values, ::testing::IsEmpty());
}

TEST(PackagedConfig, ShowsValuesThatWorkAndTheDefaultsThatTheHelpGives) {
  auto values = packaged_values();
  for (const Setting& setting : settings()) {
    if (setting.kind == "FILE" || setting.kind == "DIR") {
      continue;
    }
    SCOPED_TRACE(setting.name);
    const std::string& value = values[std::string(setting.name)];
    Config config;
    EXPECT_NO_THROW(setting.apply(config, value));
    // A default of several words is no value.
    const std::string_view last_word = setting.help.substr(setting.help.rfind(' ') + 1);
    if (last_word.starts_with('(')) {
      EXPECT_EQ(last_word, '(' + value + ')');
    }
  }
}

}  // namespace
}  // namespace tablesalt::testing
