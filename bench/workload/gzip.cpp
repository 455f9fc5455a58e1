#include "bench/workload/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <memory>

#include "bench/require.h"

namespace tablesalt::bench {
namespace {

constexpr int kGzipWindow = MAX_WBITS + 16;

}  // namespace

std::string gzip(std::string_view bytes) {
  constexpr int kMemoryLevel = 8;
  z_stream stream{};
  require(deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, kGzipWindow, kMemoryLevel,
                       Z_DEFAULT_STRATEGY) == Z_OK,
          "zlib cannot start");
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  int status = deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  require(status == Z_STREAM_END, "zlib failed with {}", status);
  return packed;
}

std::string gunzip(std::string_view packed) {
  z_stream stream{};
  require(inflateInit2(&stream, kGzipWindow) == Z_OK, "zlib cannot start");
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = packed.size();
  std::string bytes;
  std::array<char, 1 << 16> piece;
  int status = Z_OK;
  while (status == Z_OK) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    status = inflate(&stream, Z_NO_FLUSH);
    bytes.append(piece.data(), piece.size() - stream.avail_out);
  }
  inflateEnd(&stream);
  require(status == Z_STREAM_END, "it is not a whole gzip");
  return bytes;
}

std::string read_unpacked(const std::filesystem::path& file) {
  std::unique_ptr<gzFile_s, int (*)(gzFile)> input(gzopen(file.c_str(), "rb"), gzclose);
  require(input != nullptr, "cannot open {}", file.string());
  std::string content;
  std::array<char, 1 << 16> piece;
  for (int size = 0; (size = gzread(input.get(), piece.data(), piece.size())) > 0;) {
    content.append(piece.data(), size);
  }
  int status = Z_OK;
  const char* message = gzerror(input.get(), &status);
  require(status == Z_OK, "cannot read {}", message);
  return content;
}

}  // namespace tablesalt::bench
