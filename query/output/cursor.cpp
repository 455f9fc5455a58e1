#include "query/output/cursor.h"

#include <boost/algorithm/hex.hpp>

namespace tablesalt {

std::string Cursor::encode(std::string_view listing) const {
  Bytes bytes;
  put_key(bytes, key.view());
  put_signed(bytes, now);
  bytes.put(checksum32(bytes.view(), stable_hash(listing)));
  return boost::algorithm::hex_lower(std::string(bytes.view()));
}

Result<Cursor> Cursor::decode(std::string_view text, std::string_view listing) {
  try {
    const std::string bytes = boost::algorithm::unhex(std::string(text));
    Decoder in(bytes);
    Cursor cursor{take_key(in), in.signed_varint()};
    const std::string_view checked(bytes.data(), in.rest().data());
    if (in.fixed<uint32_t>() == checksum32(checked, stable_hash(listing)) && in.done()) {
      return cursor;
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): refused like any other
  }
  return Error(Code::bad_parameter,
               "it is not one that this route gave for this order; pass `next` as it came");
}

}  // namespace tablesalt
