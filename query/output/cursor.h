#pragma once

#include <functional>
#include <string>

#include "base/error.h"
#include "store/key.h"

namespace tablesalt {

// A cursor's text: its bytes, and a checksum that ties them to one listing.
std::string seal_cursor(Bytes bytes, std::string_view listing);

// Has `take` read those bytes. Returns false if the text is anything else, or they do not suit it.
bool open_cursor(std::string_view text, std::string_view listing,
                 const std::function<void(Decoder&)>& take);

// Where a page starts. It is a key rather than a count, so writes between pages shift nothing.
struct Cursor {
  Key key;
  Nanos now = 0;  // of the first page, so that `from=now-1h` means the same on each

  // `listing` names the route and order, so that a cursor of another is refused.
  std::string encode(std::string_view listing) const;
  static Result<Cursor> decode(std::string_view text, std::string_view listing);
};

}  // namespace tablesalt
