#include "query/prometheus/xor_chunk.h"

#include <boost/endian/conversion.hpp>

#include <algorithm>
#include <bit>

#include "store/encoding.h"

namespace tablesalt {
namespace {

using boost::endian::native_to_big;

constexpr size_t kMaxSampleBytes = 20;

// Writes bits from the most significant down. It stores a whole word each time, so that it needs no
// branch, and so scribbles on up to eight bytes past its end.
class BitWriter {
 public:
  explicit BitWriter(char* to) : to_(to) {}

  // `count` is 1 to 56, and `bits` has no more.
  void put(uint64_t bits, int count) {
    used_ += count;
    word_ |= bits << (64 - used_);
    store_at(to_, native_to_big(word_));
    to_ += used_ >> 3;
    word_ <<= used_ & ~7;
    used_ &= 7;
  }

  // `count` is 1 to 64.
  void put_long(uint64_t bits, int count) {
    if (count > 56) [[unlikely]] {
      put(bits >> 32, count - 32);
      put(static_cast<uint32_t>(bits), 32);
    } else {
      put(bits, count);
    }
  }

  char* end() const { return to_ + (used_ > 0 ? 1 : 0); }

 private:
  char* to_;
  uint64_t word_ = 0;
  int used_ = 0;
};

// How much the step from one time to the next has changed: a prefix that gives a width, then that.
void put_step_change(BitWriter& out, int64_t change) {
  const auto put_if_fits = [&](uint64_t prefix, int prefix_width, int width) {
    const int64_t most = int64_t{1} << (width - 1);
    const bool fits = change > -most && change <= most;
    if (fits) {
      out.put(prefix << width | (change & (2 * most - 1)), prefix_width + width);
    }
    return fits;
  };
  if (change == 0) {
    out.put(0, 1);
  } else if (!put_if_fits(0b10, 2, 14) && !put_if_fits(0b110, 3, 17) &&
             !put_if_fits(0b1110, 4, 20)) {
    out.put(0b1111, 4);
    out.put_long(change, 64);
  }
}

// Writes the bits in which each value differs from the one before.
class ValueWriter {
 public:
  explicit ValueWriter(double first) : last_(std::bit_cast<uint64_t>(first)) {}

  void put(BitWriter& out, double value) {
    const uint64_t change =
        std::exchange(last_, std::bit_cast<uint64_t>(value)) ^ std::bit_cast<uint64_t>(value);
    if (change == 0) {
      out.put(0, 1);
      return;
    }
    if ((change & ~window_) == 0) {
      out.put(0b10, 2);
    } else {
      const int leading = std::min(std::countl_zero(change), 31);
      trailing_ = std::countr_zero(change);
      width_ = 64 - leading - trailing_;
      window_ = ~uint64_t{0} >> leading & ~uint64_t{0} << trailing_;
      out.put(0b11 << 11 | leading << 6 | (width_ & 63), 13);
    }
    out.put_long(change >> trailing_, width_);
  }

 private:
  uint64_t last_;
  uint64_t window_ = 0;  // the bits that a change may have without naming others
  int trailing_ = 0;
  int width_ = 0;
};

}  // namespace

void append_xor_chunk(Bytes& out, std::span<const Sample> samples) {
  char* to = out.room((samples.size() + 1) * kMaxSampleBytes);
  to = store_at(to, native_to_big(static_cast<uint16_t>(samples.size())));
  to = write_varint(to, zigzag(samples[0].ms));
  to = store_at(to, native_to_big(std::bit_cast<uint64_t>(samples[0].value)));
  if (samples.size() == 1) {
    out.end_at(to);
    return;
  }
  int64_t step = samples[1].ms - samples[0].ms;
  BitWriter bits(write_varint(to, step));
  ValueWriter values(samples[0].value);
  for (size_t i = 1; i < samples.size(); ++i) {
    if (i > 1) {
      const int64_t last_step = std::exchange(step, samples[i].ms - samples[i - 1].ms);
      put_step_change(bits, step - last_step);
    }
    values.put(bits, samples[i].value);
  }
  out.end_at(bits.end());
}

}  // namespace tablesalt
