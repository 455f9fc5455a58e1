#include "ingest/import/seq_table.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace tablesalt {
namespace {

// The ordered rows are many enough to be written aside, and the table has too little memory.
TEST(SeqTable, AgreesWithAMapOnceItIsOnDisk) {
  constexpr Nanos kOrderedRows = 70'000;
  SeqTable table(64 * KiB);
  std::map<std::pair<std::string, Nanos>, std::map<std::string, uint32_t>> model;
  const auto check = [&](const std::string& device, Nanos time, const std::string& fields) {
    auto& seqs = model[{device, time}];
    return table.seq_of({.device = device, .time = time, .fields = fields}) ==
           seqs.try_emplace(fields, seqs.size()).first->second;
  };
  for (Nanos time = 0; time < kOrderedRows; ++time) {
    ASSERT_TRUE(check("0", time, "0")) << time;
  }
  std::mt19937 random(1);
  for (int row = 0; row < 20'000; ++row) {
    const std::string device = std::to_string(random() % 2);
    const auto time = static_cast<Nanos>(random() % 2000) * 36;
    ASSERT_TRUE(check(device, time, std::to_string(random() % 4))) << row;
  }
}

}  // namespace
}  // namespace tablesalt
