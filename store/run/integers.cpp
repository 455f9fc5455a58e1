#include "store/run/integers.h"

#define ZSTD_STATIC_LINKING_ONLY  // for the name of ZSTD_c_literalCompressionMode
#include <zstd.h>

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>

namespace tablesalt {
namespace {

constexpr size_t kMaxTextBytesInBlock = 1024 * MiB;

using Compressor = std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)>;

Compressor make_compressor(std::initializer_list<std::pair<ZSTD_cParameter, int>> parameters) {
  Compressor compressor(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(compressor.get(), ZSTD_c_contentSizeFlag, 0);
  for (const auto& [parameter, value] : parameters) {
    ZSTD_CCtx_setParameter(compressor.get(), parameter, value);
  }
  return compressor;
}

// A sensor's steps are noise: Huffman codes shrink them, while the short repeats that zstd would
// find cost time and space. So it looks only for long ones, and in few places.
ZSTD_CCtx* noise_compressor() {
  thread_local const Compressor compressor = make_compressor({
      {ZSTD_c_compressionLevel, 1},
      {ZSTD_c_minMatch, 7},
      {ZSTD_c_hashLog, 8},
      {ZSTD_c_targetLength, 16},
      {ZSTD_c_literalCompressionMode, ZSTD_ps_enable},
  });
  return compressor.get();
}

ZSTD_CCtx* text_compressor() {
  thread_local const Compressor compressor = make_compressor({{ZSTD_c_compressionLevel, 1}});
  return compressor.get();
}

// Writes the compressed size and bytes, or 0 and the plain bytes if those are no longer.
void put_compressed(Bytes& out, std::string_view plain, ZSTD_CCtx* compressor) {
  constexpr size_t kWorthTrying = 32;
  if (plain.size() >= kWorthTrying) {
    const size_t bound = ZSTD_compressBound(plain.size());
    char* const start = out.room(kMaxVarintBytes + bound);
    char* const packed = start + kMaxVarintBytes;
    const size_t size = ZSTD_compress2(compressor, packed, bound, plain.data(), plain.size());
    if (ZSTD_isError(size) == 0 && size < plain.size()) {
      out.end_at(std::copy(packed, packed + size, write_varint(start, size)));
      return;
    }
  }
  put_varint(out, 0);
  out.append(plain);
}

void take_compressed(Decoder& in, void* to, size_t size) {
  const std::string_view packed = in.sized();
  if (packed.empty()) {
    copy_to(static_cast<char*>(to), in.take(size));
    return;
  }
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> decompressor(
      ZSTD_createDCtx(), ZSTD_freeDCtx);
  require(ZSTD_decompressDCtx(decompressor.get(), to, size, packed.data(), packed.size()) == size,
          "a frame does not decompress");
}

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

}  // namespace

void put_text(Bytes& out, std::string_view text) {
  put_varint(out, text.size());
  put_compressed(out, text, text_compressor());
}

std::string take_text(Decoder& in) {
  constexpr size_t kBestRatio = 32 * KiB;  // zstd takes at least 4 bytes for 128 KiB
  std::string text(in.count(std::min(kMaxTextBytesInBlock, in.rest().size() * kBestRatio)), '\0');
  take_compressed(in, text.data(), text.size());
  return text;
}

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
    put_compressed(out, {plane.data(), plane.size()}, noise_compressor());
  }
}

void take_integers(Decoder& in, std::span<int64_t> numbers) {
  if (numbers.empty()) {
    return;
  }
  const int64_t base = in.signed_varint();
  const uint64_t width = in.count(8);
  if (width == 0) {
    std::ranges::fill(numbers, base);
    return;
  }
  const uint64_t unit = in.varint();
  Array<uint8_t> plane(numbers.size());
  take_compressed(in, plane.data(), plane.size());
  if (width == 1 && unit == 1) {
    std::ranges::transform(plane, numbers.begin(), [base](uint8_t code) {
      return plus(base, static_cast<int8_t>(code >> 1 ^ -(code & 1)));
    });
    return;
  }
  std::ranges::copy(plane, numbers.begin());
  for (uint64_t shift = 8; shift < 8 * width; shift += 8) {
    take_compressed(in, plane.data(), plane.size());
    std::ranges::transform(numbers, plane, numbers.begin(), [shift](int64_t code, uint64_t byte) {
      return code | static_cast<int64_t>(byte << shift);
    });
  }
  for (int64_t& number : numbers) {
    number = plus(base, static_cast<int64_t>(unit * unzigzag(number)));
  }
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

void take_series(Decoder& in, std::span<int64_t> numbers, std::span<const Row> ends) {
  Array<int64_t> heads(ends.size());
  heads.front() = in.signed_varint();
  take_integers(in, std::span(heads).subspan(1));
  // The steps go into the back of `numbers`, where the sums never overtake them.
  const int64_t* step = numbers.data() + ends.size();
  take_integers(in, numbers.subspan(ends.size()));
  int64_t head = 0;
  for (size_t series = 0, begin = 0; series < ends.size(); begin = ends[series++]) {
    int64_t number = numbers[begin] = head = plus(head, heads[series]);
    const size_t end = ends[series];
#pragma GCC unroll 4
    for (size_t i = begin + 1; i < end; ++i) {
      numbers[i] = number = plus(number, *step++);
    }
  }
}

}  // namespace tablesalt
