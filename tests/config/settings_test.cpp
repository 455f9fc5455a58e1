#include <fstream>

#include "config/load_config.h"
#include "tests/support/test_server.h"

namespace tablesalt::testing {
namespace {

using Flags = std::vector<std::string>;

class Settings : public ::testing::Test {
 protected:
  std::string file_with(std::string_view toml) const {
    const std::filesystem::path path = folder_.path() / "tablesalt.toml";
    std::ofstream(path) << toml;
    return path;
  }

  // The server says what its limit is when it refuses a body.
  std::string max_body_with(const Flags& flags, const Environment& environment = {}) const {
    const ServerProcess server(folder_.path() / "data", flags, environment);
    const std::string refusal =
        server.client().post("/v1/events", "", {{"Content-Length", "2000000000"}}).body;
    return std::to_string(std::stoull(refusal.substr(refusal.find_first_of("0123456789"))));
  }

  std::string refusal_of(const Flags& flags, const Environment& environment = {}) const {
    try {
      const ServerProcess server(folder_.path() / "data", flags, environment);
      return "it started";
    } catch (const std::runtime_error& error) {
      EXPECT_THAT(error.what(), Not(HasSubstr("status 0")));
      return error.what();
    }
  }

  TempDir folder_;
};

TEST_F(Settings, FlagOutranksVariableWhichOutranksFile) {
  const std::string file = file_with("max_body = 1000");
  const Environment variable = {{"TABLESALT_MAX_BODY", "2000"}};
  EXPECT_EQ(max_body_with({}), "33554432");
  EXPECT_EQ(max_body_with({"--config", file}), "1000");
  EXPECT_EQ(max_body_with({}, {{"TABLESALT_CONFIG", file}, {"TABLESALT_MAX_BODY", ""}}), "1000");
  EXPECT_EQ(max_body_with({"--config", file}, variable), "2000");
  EXPECT_EQ(max_body_with({"--config", file, "--max-body", "3000"}, variable), "3000");
}

TEST_F(Settings, SizesTakeDecimalAndBinaryUnits) {
  EXPECT_EQ(max_body_with({"--max-body", "1.5 kB"}), "1500");
  EXPECT_EQ(max_body_with({"--max-body", "2MiB"}), "2097152");
}

TEST_F(Settings, FileSavedOnWindowsIsRead) {
  EXPECT_EQ(max_body_with({"--config", file_with("\xef\xbb\xbf# note\r\nmax_body = '1KiB'\r\n")}),
            "1024");
}

TEST_F(Settings, FaultInTheFileStopsTheStartWithItsLine) {
  const auto refusal_of_file = [&](std::string_view toml) {
    return refusal_of({"--config", file_with(toml)});
  };
  EXPECT_THAT(refusal_of_file("\nmax_body = 1\nmax_bdoy = 2"),
              HasSubstr(R"(tablesalt.toml, line 3: unknown key "max_bdoy")"));
  EXPECT_THAT(refusal_of_file("[server]\nmax_body = 1"), HasSubstr("line 1: unknown key"));
  EXPECT_THAT(refusal_of_file("\nmax_body = 32MiB"), HasSubstr("line 2: "));
  EXPECT_THAT(refusal_of_file("max_body = true"), HasSubstr("line 1: max_body must be"));
  EXPECT_THAT(refusal_of_file("query_timeout = 30"), HasSubstr("line 1: query_timeout: "));
  EXPECT_THAT(refusal_of({"--config", folder_.path() / "absent.toml"}), HasSubstr("absent.toml"));
  EXPECT_THAT(refusal_of({"--config", folder_.path()}), HasSubstr("is a folder"));
  EXPECT_FALSE(exists(folder_.path() / "data"));
}

TEST_F(Settings, FaultInAFamilyStopsTheStartWithItsLine) {
  const std::string family = "[[family]]\nname = 'radio'\nfields = ['rssi']\n";
  for (const auto& [toml, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {family + "max_age = 7", "line 4: max_age"},
           {family + "max_age = '0d'", "line 4: max_age: \"0d\" would keep nothing"},
           {family + "max_versions = 0", "line 4: max_versions must be"},
           {family + "retention = '1y'", "line 4: unknown key \"retention\" in a family"},
           {family + family, "line 4: two families are named"},
           {"[[family]]\nname = 'radio'", "line 1: a family needs a name and fields"},
           {"[[family]]\nfields = 'rssi'", "line 2: fields must be a list"},
           {"[family]\nname = 'radio'", "line 1: start each family with [[family]]"}}) {
    EXPECT_THAT(refusal_of({"--config", file_with(toml)}), HasSubstr(cause));
  }
}

TEST_F(Settings, BadValueStopsTheStartAndSaysWhereItStands) {
  for (const auto& [flag, value] :
       std::initializer_list<std::pair<std::string, std::string>>{{"--data", ""},
                                                                  {"--listen", "7258"},
                                                                  {"--listen", "127.0.0.1:65536"},
                                                                  {"--tablets", "0"},
                                                                  {"--memory", "1MiB"},
                                                                  {"--max-body", "lots"},
                                                                  {"--max-future", "1 day"},
                                                                  {"--retention", "0s"},
                                                                  {"--default-tz", "Berlin"},
                                                                  {"--idle-timeout", "0s"},
                                                                  {"--log-level", "loud"}}) {
    EXPECT_THAT(refusal_of({flag, value}), HasSubstr(flag + ": ")) << value;
  }
  EXPECT_THAT(refusal_of({}, {{"TABLESALT_MEMORY", "-1"}}), HasSubstr("TABLESALT_MEMORY: "));
  EXPECT_THAT(refusal_of({"--max-bdoy", "1"}), HasSubstr("--max-bdoy"));
}

TEST_F(Settings, WithNoTokenAnAddressOtherThanLoopbackIsRefused) {
  const auto host_for = [](const char* address) {
    return load_config({{"listen", address}}, "").service.http.host;
  };
  for (const char* address : {"0.0.0.0:7258", "[::]:7258", ":7258", "example.test:7258"}) {
    EXPECT_THROW(host_for(address), Error) << address;
  }
  EXPECT_EQ(host_for("[::1]:80"), "::1");
  EXPECT_EQ(host_for("LocalHost:80"), "127.0.0.1");
}

TEST_F(Settings, PortInUseStopsTheStart) {
  const ServerProcess first(folder_.path() / "first");
  EXPECT_THAT(refusal_of({"--listen", fmt::format("127.0.0.1:{}", first.port())}),
              HasSubstr("cannot listen"));
}

TEST_F(Settings, TabletsMustAgreeWithAnExistingFolder) {
  EXPECT_EQ(refusal_of({"--tablets", "2"}), "it started");
  EXPECT_THAT(refusal_of({"--tablets", "3"}), HasSubstr("2 tablets"));
  EXPECT_EQ(refusal_of({}), "it started");
}

}  // namespace
}  // namespace tablesalt::testing
