#include "query/aggregate/buckets.h"

#include <gtest/gtest.h>

#include "base/time_writer.h"
#include "tests/query/naive_buckets.h"

namespace tablesalt::testing {
namespace {

TEST(Buckets, EachStartsWhenTheClockFirstShowsIt) {
  // Clocks that change at night, at midnight, by half an hour, and for good.
  for (const char* name : {"UTC", "Europe/Berlin", "America/Havana", "Australia/Lord_Howe",
                           "Asia/Kathmandu", "America/Nuuk"}) {
    const Zone zone = *load_zone(name);
    for (const char* every : {"45m", "1h", "90m", "2h", "1d", "3d", "2w", "1mo", "3mo", "1y"}) {
      const Buckets buckets = *Buckets::parse(every, zone);
      const std::vector<Nanos> starts = naive_bucket_starts(zone, every);
      ASSERT_GE(starts.size(), 3);
      for (size_t i = 1; i + 1 < starts.size(); ++i) {
        for (const Nanos time : {starts[i], starts[i + 1] - 1}) {
          const Bucket bucket = buckets.containing(time);
          ASSERT_EQ(std::pair(bucket.start, bucket.end), std::pair(starts[i], starts[i + 1]))
              << every << " in " << name << " at " << format_time(time);
        }
      }
    }
  }
}

TEST(Buckets, TimesAtTheExtremesLieInTheirBuckets) {
  for (const char* name : {"UTC", "Asia/Tokyo", "America/Los_Angeles"}) {
    for (const char* every : {"1ms", "7m", "61m", "3600001ms", "1d", "1w", "1mo", "100y"}) {
      const Buckets buckets = *Buckets::parse(every, *load_zone(name));
      for (const Nanos time : {kDawn + 1, kDawn + kHour, Nanos{-1}, Nanos{0}, kDusk - 1}) {
        EXPECT_TRUE(buckets.containing(time).contains(time))
            << every << " in " << name << " at " << format_time(time);
      }
    }
  }
}

}  // namespace
}  // namespace tablesalt::testing
