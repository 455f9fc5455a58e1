#include "query/prometheus/crc32c.h"

#include <boost/crc.hpp>

#include "base/bytes.h"

namespace tablesalt {
namespace {

#ifdef __x86_64__
// Boost's table takes a byte at a time, which would cost more than the rest of a reply.
[[gnu::target("sse4.2")]] uint32_t by_instruction(std::string_view bytes) {
  uint64_t crc = ~uint32_t{0};
  for (; bytes.size() >= sizeof crc; bytes.remove_prefix(sizeof crc)) {
    crc = __builtin_ia32_crc32di(crc, load<uint64_t>(bytes.data()));
  }
  for (const char byte : bytes) {
    crc = __builtin_ia32_crc32qi(crc, byte);
  }
  return ~static_cast<uint32_t>(crc);
}
#endif

}  // namespace

uint32_t crc32c(std::string_view bytes) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("sse4.2")) {
    return by_instruction(bytes);
  }
#endif
  return boost::crc<32, 0x1EDC6F41, ~uint32_t{0}, ~uint32_t{0}, true, true>(bytes.data(),
                                                                            bytes.size());
}

}  // namespace tablesalt
