#include "query/output/cursor.h"

#include <boost/algorithm/hex.hpp>

namespace tablesalt {

std::string seal_cursor(Bytes bytes, std::string_view listing) {
  bytes.put(checksum32(bytes.view(), stable_hash(listing)));
  return boost::algorithm::hex_lower(std::string(bytes.view()));
}

bool open_cursor(std::string_view text, std::string_view listing,
                 const std::function<void(Decoder&)>& take) {
  try {
    const std::string bytes = boost::algorithm::unhex(std::string(text));
    Decoder sealed(bytes);
    Decoder in(sealed.take(bytes.size() - sizeof(uint32_t)));
    if (sealed.fixed<uint32_t>() != checksum32(in.rest(), stable_hash(listing))) {
      return false;
    }
    take(in);
    return in.done();
  } catch (const std::exception&) {
    return false;
  }
}

std::string Cursor::encode(std::string_view listing) const {
  Bytes bytes;
  put_key(bytes, key.view());
  put_signed(bytes, now);
  return seal_cursor(std::move(bytes), listing);
}

Result<Cursor> Cursor::decode(std::string_view text, std::string_view listing) {
  Cursor cursor;
  if (open_cursor(text, listing,
                  [&](Decoder& in) { cursor = {take_key(in), in.signed_varint()}; })) {
    return cursor;
  }
  return Error(Code::bad_parameter,
               "it is not one that this route gave for this order; pass `next` as it came");
}

}  // namespace tablesalt
