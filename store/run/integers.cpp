#include "store/run/integers.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "store/run/compression.h"

namespace tablesalt {
namespace {

// Differences wrap around, so that any two numbers have one.
int64_t minus(int64_t a, int64_t b) { return static_cast<int64_t>(static_cast<uint64_t>(a) - b); }
int64_t plus(int64_t a, int64_t b) { return static_cast<int64_t>(static_cast<uint64_t>(a) + b); }

int64_t typical(std::span<const int64_t> numbers) {
  std::array<int64_t, 5> sample{};
  for (size_t i = 0; i < sample.size(); ++i) {
    sample[i] = numbers[i * numbers.size() / sample.size()];
  }
  std::ranges::sort(sample);
  return sample[sample.size() / 2];
}

uint64_t magnitude_of_zigzag(uint64_t code) { return (code >> 1) + (code & 1); }

// Divides by the greatest common divisor, such as the 10^6 of times in whole milliseconds.
uint64_t divide_out_unit(std::span<uint64_t> codes) {
  uint64_t unit = 0;
  for (size_t i = 0; i < codes.size() && unit != 1; ++i) {
    if (const uint64_t magnitude = magnitude_of_zigzag(codes[i]);
        magnitude != 0 && (unit == 0 || magnitude % unit != 0)) {
      unit = std::gcd(unit, magnitude);
    }
  }
  if (unit > 1) {
    for (uint64_t& code : codes) {
      code = 2 * (magnitude_of_zigzag(code) / unit) - (code & 1);
    }
  }
  return unit;
}

int width_of(std::span<const uint64_t> codes) {
  const uint64_t any = std::reduce(codes.begin(), codes.end(), uint64_t{0}, std::bit_or());
  return static_cast<int>(std::bit_width(any) + 7) / 8;
}

// What put_integers wrote, decompressed but not yet widened, so that a reader pays only for the
// numbers that it wants.
class Planes {
 public:
  Planes(Decoder& in, size_t count) : count_(count) {
    if (count == 0) {
      return;
    }
    base_ = in.signed_varint();
    width_ = in.count(8);
    unit_ = width_ > 0 ? in.varint() : 1;
    bytes_.resize(width_ * count);
    for (size_t plane = 0; plane < width_; ++plane) {
      take_noise(in, &bytes_[plane * count], count);
    }
  }

  template <typename Visit>
  void for_each(Range range, Visit visit) const {
    const uint8_t* const bytes = bytes_.data();
    const size_t count = count_;
    if (width_ == 0) {
      widen(range, visit, [](size_t) { return 0; });
    } else if (width_ == 1) {
      widen(range, visit, [=](size_t i) { return kUnzigzagged[bytes[i]]; });
    } else if (width_ == 2) {
      widen(range, visit, [=](size_t i) { return unzigzag(bytes[i] | bytes[count + i] << 8); });
    } else {
      widen(range, visit, [=, width = width_](size_t i) {
        uint64_t code = 0;
        for (size_t plane = 0; plane < width; ++plane) {
          code |= uint64_t{bytes[plane * count + i]} << 8 * plane;
        }
        return unzigzag(code);
      });
    }
  }

  // A read of a short time skips most of each series, so the usual width has a loop that
  // vectorizes. It undoes the zigzag in one byte, because the 64-bit unzigzag is slower there.
  int64_t sum(Range range) const {
    if (width_ != 1) {
      int64_t total = 0;
      for_each(range, [&](int64_t number) { total = plus(total, number); });
      return total;
    }
    int32_t codes = 0;
    for (const uint8_t byte : std::span(bytes_).subspan(range.begin, range.size())) {
      codes += static_cast<int8_t>((byte >> 1) ^ -(byte & 1));
    }
    return static_cast<int64_t>(base_ * range.size() + unit_ * codes);
  }

 private:
  static constexpr auto kUnzigzagged = [] {
    std::array<int8_t, 256> table{};
    for (size_t code = 0; code < table.size(); ++code) {
      table[code] = static_cast<int8_t>(unzigzag(code));
    }
    return table;
  }();

  template <typename Visit, typename CodeAt>
  void widen(Range range, Visit& visit, CodeAt code_at) const {
    const int64_t base = base_;
    const uint64_t unit = unit_;
#pragma GCC unroll 4
    for (size_t i = range.begin; i < range.end; ++i) {
      visit(plus(base, static_cast<int64_t>(unit * int64_t{code_at(i)})));
    }
  }

  size_t count_;
  int64_t base_ = 0;
  size_t width_ = 0;
  uint64_t unit_ = 1;
  Array<uint8_t> bytes_;
};

}  // namespace

// Each number is base + unit × a small signed code. The codes are cut into planes of one byte, so
// that an outlier costs a plane of zeros and no branch, and each plane gets its own Huffman table.
void put_integers(Bytes& out, std::span<const int64_t> numbers) {
  if (numbers.empty()) {
    return;
  }
  const int64_t base = typical(numbers);
  Array<uint64_t> codes(numbers.size());
  std::ranges::transform(numbers, codes.begin(),
                         [base](int64_t number) { return zigzag(minus(number, base)); });
  int width = width_of(codes);
  put_signed(out, base);
  if (width == 0) {
    put_varint(out, 0);
    return;
  }
  const uint64_t unit = divide_out_unit(codes);
  width = unit > 1 ? width_of(codes) : width;
  put_varint(out, width);
  put_varint(out, unit);
  Array<char> plane(codes.size());
  for (int shift = 0; shift < 8 * width; shift += 8) {
    std::ranges::transform(codes, plane.begin(),
                           [shift](uint64_t code) { return static_cast<char>(code >> shift); });
    put_noise(out, {plane.data(), plane.size()});
  }
}

void take_integers(Decoder& in, std::span<int64_t> numbers) {
  const Planes planes(in, numbers.size());
  planes.for_each({0, numbers.size()},
                  [to = numbers.data()](int64_t number) mutable { *to++ = number; });
}

// The first number of each series goes apart from the steps, so that the jump from one device to
// the next does not widen them.
void put_series(Bytes& out, std::span<const int64_t> numbers, std::span<const Row> ends) {
  Array<int64_t> heads(ends.size());
  Array<int64_t> steps(numbers.size() - ends.size());
  int64_t previous_head = 0;
  for (size_t series = 0, begin = 0; series < ends.size(); begin = ends[series++]) {
    heads[series] = minus(numbers[begin], std::exchange(previous_head, numbers[begin]));
    for (size_t i = begin + 1; i < ends[series]; ++i) {
      steps[i - 1 - series] = minus(numbers[i], numbers[i - 1]);
    }
  }
  put_signed(out, heads.front());
  put_integers(out, std::span(heads).subspan(1));
  put_integers(out, steps);
}

void take_series(Decoder& in, std::span<int64_t> numbers, std::span<const Row> ends,
                 std::span<const Range> wanted) {
  Array<int64_t> heads(ends.size());
  heads.front() = in.signed_varint();
  take_integers(in, std::span(heads).subspan(1));
  std::partial_sum(heads.begin(), heads.end(), heads.begin(), plus);
  const Planes steps(in, ends.back() - ends.size());
  int64_t* to = numbers.data();
  size_t series = 0;
  for (Range range : wanted) {
    while (!range.empty()) {
      while (ends[series] <= range.begin) {
        ++series;
      }
      const size_t head = series == 0 ? 0 : ends[series - 1];
      const size_t end = std::min<size_t>(range.end, ends[series]);
      *to = plus(heads[series], steps.sum({head - series, range.begin - series}));
      steps.for_each(
          {range.begin - series, end - series - 1},
          [at = to, number = *to](int64_t step) mutable { *++at = number = plus(number, step); });
      to += end - std::exchange(range.begin, end);
    }
  }
}

}  // namespace tablesalt
