#include <fmt/format.h>
#include <gtest/gtest.h>

#include "store/run/block.h"
#include "tests/support/local_store.h"

namespace tablesalt::testing {
namespace {

constexpr size_t kDevices = 10 * kBatchRows;

// Every device has `temp`, and only the last has `rare`, a little later.
class FieldsOfMany : public ::testing::Test {
 protected:
  FieldsOfMany() {
    std::string body;
    for (size_t i = 0; i < kDevices; ++i) {
      body += fmt::format(R"({{"device":"d{:05}","ts":1700000000,"temp":1}})", i) + '\n';
    }
    local_.write(body + R"({"device":"z","ts":1700000010,"rare":1})");
    local_.store.compact();
  }

  std::string fields(std::string_view query = "") {
    const uint64_t before = rows_decoded();
    std::string text = local_.read(fmt::format("fields?format=csv&{}", query));
    decoded_ = rows_decoded() - before;
    return text;
  }

  LocalStore local_{{.tablets = 1}};
  uint64_t decoded_ = 0;
};

TEST_F(FieldsOfMany, TheWholeFleetNeedsNoRowUntilANewFieldComes) {
  local_.write(R"({"device":"d00001","ts":1700000020,"temp":2})");
  EXPECT_EQ(fields(), "field\nrare\ntemp\n");
  EXPECT_EQ(decoded_, 0);
  local_.write(R"({"device":"zz","ts":1700000020,"new":2})");
  EXPECT_EQ(fields(), "field\nnew\nrare\ntemp\n");
}

TEST_F(FieldsOfMany, AScanEndsOnceItHasAllThatArePossible) {
  EXPECT_EQ(fields("prefix=d&fields=t*"), "field\ntemp\n");
  EXPECT_LE(decoded_, kBatchRows);
}

TEST_F(FieldsOfMany, AFieldOfOtherDevicesOrTimesIsNotListed) {
  EXPECT_EQ(fields("prefix=d"), "field\ntemp\n");
  EXPECT_EQ(fields("to=1700000010"), "field\ntemp\n");
  EXPECT_EQ(fields("from=1700000001"), "field\nrare\n");
}

TEST_F(FieldsOfMany, ADeletedFieldIsNotListed) {
  local_.erase("device=z");
  EXPECT_EQ(fields(), "field\ntemp\n");
}

TEST_F(FieldsOfMany, MoreThanCanBeListedAreFoundInMemoryAndInRuns) {
  for (size_t i = 0; i <= kMaxListedFields; ++i) {
    local_.write(fmt::format(R"({{"device":"y","ts":1700000020,"k{}":1}})", i));
  }
  EXPECT_EQ(std::ranges::count(fields("fields=k*"), 'k'), kMaxListedFields + 1);
  local_.store.compact();
  EXPECT_EQ(std::ranges::count(fields("fields=k*"), 'k'), kMaxListedFields + 1);
}

}  // namespace
}  // namespace tablesalt::testing
