#include "http/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <memory>

namespace tablesalt::http {
namespace {

constexpr int kGzipWindow = 16 + MAX_WBITS;

void feed(z_stream& stream, std::string_view input) {
  stream.next_in = reinterpret_cast<const Bytef*>(input.data());
  stream.avail_in = static_cast<uInt>(input.size());
}

// Runs inflate or deflate once, into `room` more bytes of `out`.
int step(int (*convert)(z_streamp, int), z_stream& stream, int flush, Bytes& out, size_t room) {
  stream.next_out = reinterpret_cast<Bytef*>(out.room(room));
  stream.avail_out = static_cast<uInt>(room);
  const int status = convert(&stream, flush);
  out.end_at(reinterpret_cast<char*>(stream.next_out));
  return status;
}

class Compressor {
 public:
  Compressor(Bytes first, Stream rest) : plain_(std::move(first)), rest_(std::move(rest)) {
    if (deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, kGzipWindow, 8, Z_DEFAULT_STRATEGY) !=
        Z_OK) {
      throw std::bad_alloc();
    }
  }
  Compressor(const Compressor&) = delete;
  Compressor& operator=(const Compressor&) = delete;
  ~Compressor() { deflateEnd(&stream_); }

  bool next(Bytes& out) {
    const bool more = rest_ && (!plain_.empty() || rest_(plain_));
    feed(stream_, plain_.view());
    do {
      step(deflate, stream_, more ? Z_NO_FLUSH : Z_FINISH, out, 64 * KiB);
    } while (stream_.avail_out == 0);
    plain_ = Bytes();  // it is in no budget, so it must not wait with the client
    return more;
  }

 private:
  Bytes plain_;
  Stream rest_;
  z_stream stream_{};
};

}  // namespace

Bytes gunzip(std::string_view packed, size_t limit) {
  z_stream stream{};
  if (inflateInit2(&stream, kGzipWindow) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> ender(&stream, inflateEnd);
  feed(stream, packed);
  Bytes plain;
  for (;;) {
    const size_t room = std::max(4 * packed.size() + KiB, plain.size());
    const int status =
        step(inflate, stream, Z_NO_FLUSH, plain, std::min(room, limit + 1 - plain.size()));
    if (plain.size() > limit) {
      throw Error(Code::too_large,
                  "after gunzip the body has over {} bytes; send less at a time, or raise max_body",
                  limit);
    }
    if (status == Z_STREAM_END) {
      if (stream.avail_in == 0) {
        return plain;
      }
      inflateReset(&stream);  // a gzip file may be several, end to end
    } else if (status != Z_OK) {
      throw Error(Code::bad_request, "the body is not valid gzip: {}",
                  stream.msg != nullptr ? stream.msg : "it is cut off");
    }
  }
}

Response gzipped(Response response) {
  const auto compressor =
      std::make_shared<Compressor>(std::move(response.body), std::move(response.rest));
  response.headers += "Content-Encoding: gzip\r\nVary: Accept-Encoding\r\n";
  response.body = Bytes();
  response.rest = [compressor](Bytes& out) { return compressor->next(out); };
  return response;
}

}  // namespace tablesalt::http
