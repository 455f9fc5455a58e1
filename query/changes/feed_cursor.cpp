#include "query/changes/feed_cursor.h"

#include "query/output/cursor.h"

namespace tablesalt {
namespace {

constexpr std::string_view kListing = "changes";

}  // namespace

std::string FeedCursor::encode() const {
  Bytes bytes;
  put_varint(bytes, turn);
  for (const Place& place : places) {
    put_place(bytes, place);
  }
  return seal_cursor(std::move(bytes), kListing);
}

Result<FeedCursor> FeedCursor::decode(std::string_view text, size_t shards) {
  if (text == "oldest") {
    return everywhere(Place::oldest(), shards);
  }
  FeedCursor cursor;
  const bool intact = open_cursor(text, kListing, [&](Decoder& in) {
    for (cursor.turn = in.varint() % shards; !in.done();) {
      cursor.places.push_back(take_place(in));
    }
  });
  if (!intact) {
    return Error(Code::bad_parameter,
                 "it is not one of the change feed; pass `next` as it came, or `oldest`");
  }
  if (cursor.places.size() != shards) {
    throw foreign_cursor();
  }
  return cursor;
}

Error foreign_cursor() {
  return {Code::cursor_gone,
          "the cursor is from another store, or from before this one was restored; start again "
          "from a backup or with cursor=oldest"};
}

}  // namespace tablesalt
