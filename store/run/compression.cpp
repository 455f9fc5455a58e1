#include "store/run/compression.h"

#define ZSTD_STATIC_LINKING_ONLY  // for the name of ZSTD_c_literalCompressionMode
#include <zstd.h>

#include <algorithm>
#include <memory>

#include "base/limits.h"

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

// Writes the compressed size and bytes, or 0 and the plain bytes if compression gains nothing.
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

void put_noise(Bytes& out, std::string_view bytes) {
  put_compressed(out, bytes, noise_compressor());
}

void take_noise(Decoder& in, void* to, size_t size) { take_compressed(in, to, size); }

}  // namespace tablesalt
