#include "query/scan/labels.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "store/run/block.h"
#include "tests/support/local_store.h"

namespace tablesalt::testing {
namespace {

constexpr size_t kDevices = 10 * kBatchRows;

std::string device_at(size_t number) { return fmt::format("d{:05}", number); }

// Every device is of one fleet, and has a serial of its own.
class ManyLabels : public ::testing::Test {
 protected:
  ManyLabels() {
    std::string body;
    for (size_t i = 0; i < kDevices; ++i) {
      body += fmt::format(R"({{"device":"{}","labels":{{"fleet":"f","serial":"{}"}}}})",
                          device_at(i), i);
    }
    local_.label(body);
    local_.store.compact();
  }

  LocalStore local_;
  ThreadPool helpers_{"helper", 0};
  QueryContext context_{local_.timeout, local_.memory, helpers_, local_.abandoned};
};

TEST_F(ManyLabels, SelectingDecodesOnlyTheBlocksOfTheRarestLabel) {
  for (const char* query : {"label=fleet:f&label=serial:20000", "label=fleet:f&prefix=d20000"}) {
    const uint64_t before = rows_decoded();
    EXPECT_EQ(local_.read(fmt::format("devices?format=csv&{}", query)),
              "device,last_ts,labels.fleet,labels.serial\nd20000,,f,20000\n");
    EXPECT_LE(rows_decoded() - before, 7 * kBatchRows) << query;  // the fleet has 10 blocks
  }
}

TEST_F(ManyLabels, AReaderSkipsToDevicesFarAheadAlsoOnceDetached) {
  local_.label(R"({"device":"d30000","labels":{"serial":"new"}})");
  Reading reading(local_.store.snapshot(), {}, Part::rows, context_);
  LabelReader reader(reading);
  const uint64_t before = rows_decoded();
  EXPECT_EQ(reader.of("d00001").find("serial"), "1");
  reading.detach();
  reader.rest();
  EXPECT_TRUE(reader.of("d00001x").empty());
  EXPECT_EQ(reader.of("d30000").find("serial"), "new");
  EXPECT_EQ(reader.of("d30000").find("fleet"), "f");
  EXPECT_TRUE(reader.of("e").empty());
  EXPECT_LE(rows_decoded() - before, 6 * kBatchRows);

  QueryMemory memory(context_);
  const std::vector<Label> wanted = {{"fleet", "f"}, {"serial", "new"}};
  EXPECT_EQ(*with_labels(reading, {}, wanted, memory).list(), std::vector<std::string>{"d30000"});
}

TEST(LabelIndex, KeysThatAreCutOrHoldANulMatchOnlyTheirOwnLabelAndRange) {
  LocalStore local;
  const std::string stem(230, 'd');
  for (size_t size = 0; size < 12; ++size) {
    local.label(
        fmt::format(R"({{"device":"{}","labels":{{"a":"v"}}}})", stem + std::string(size, 'd')));
  }
  local.label(R"({"device":"x","labels":{"a":"v\u0000d"}})");
  const auto count = [&](const std::string& query) {
    return std::ranges::count(local.read("devices?format=ndjson&" + query), '\n');
  };
  EXPECT_EQ(count("label=a:v"), 12);
  EXPECT_EQ(count("label=a:v%00d"), 1);
  for (int size = 0; size < 12; ++size) {
    const std::string device = stem + std::string(size, 'd');
    EXPECT_EQ(count("label=a:v&end_device=" + device), size);
    EXPECT_EQ(count("label=a:v&start_device=" + device), 12 - size);
    EXPECT_EQ(count("label=a:v&device=" + device), 1);
  }
}

}  // namespace
}  // namespace tablesalt::testing
