#include "query/query.h"

#include "query/output/cursor.h"

namespace tablesalt {
namespace {

constexpr size_t kPieceBytes = 256 * KiB;
constexpr size_t kMaxPageBytes = 32 * MiB;

// A scan of this many rows takes long enough for several memtables to fill.
constexpr uint64_t kLongScanRows = 50'000'000;

}  // namespace

Query::Query(Plan plan, Snapshot snapshot, std::unique_ptr<QueryContext> context)
    : plan_(std::move(plan)),
      context_(std::move(context)),
      reading_(std::move(snapshot), plan_.request.filter, plan_.part, *context_) {
  plan_.request.filter = reading_.filter();  // with its labels resolved
}

bool Query::is_in(Format format) const {
  return plan_.content_type.empty() && plan_.request.style.format == format;
}

std::string_view Query::content_type() const {
  constexpr std::array kTypes = {"application/json", "application/x-ndjson",
                                 "text/csv; charset=utf-8"};
  return plan_.content_type.empty() ? kTypes[static_cast<size_t>(plan_.request.style.format)]
                                    : plan_.content_type;
}

bool Query::next(Bytes& out) {
  context_->restart_clock();
  if (items_) {
    out.reserve(out.size() + kPieceBytes + kPieceBytes / 8);  // or it would double to twice that
  }
  if (!(items_ ? write_piece(out) : write_first(out))) {
    write_end(out);
    return false;
  }
  reading_.detach();
  items_->rest();
  return true;
}

bool Query::write_first(Bytes& out) {
  const ReadRequest& request = plan_.request;
  items_ = plan_.open(reading_, request);
  if (plan_.part == Part::rows && request.limit == kNoLimit &&
      reading_.snapshot().stored_rows(reading_.filter().selection) > kLongScanRows) {
    reading_.detach();
  }
  if (is_in(Format::csv)) {
    items_->write_csv_header(out);
  } else if (is_in(Format::json)) {
    out.put('{');
    items_->write_json_header(out);
    out.put('"');
    out.append(items_->name());
    out.append("\":");
  }
  const size_t first_item = out.size();
  const bool more = request.limit == kNoLimit ? write_piece(out) : write_page(out);
  if (is_in(Format::json)) {
    out.append(out.size() == first_item ? "," : "");
    out.data()[first_item] = '[';
  }
  return more;
}

bool Query::write_piece(Bytes& out) {
  const size_t bytes = out.size() + kPieceBytes;
  while (out.size() < bytes) {
    if (items_->write(out, kNoLimit, bytes) == 0) {
      return false;
    }
  }
  return true;
}

// A page is made whole, because its cursor may have to go in a header.
bool Query::write_page(Bytes& out) {
  QueryMemory memory(*context_);
  size_t left = plan_.request.limit;
  do {
    const size_t written = items_->write(out, left, out.size() + kPieceBytes);
    if (written == 0) {
      return false;
    }
    left -= written;
  } while (left > 0 && out.size() < kMaxPageBytes && memory.hold_if_spare(out.capacity()));
  const Cursor cursor{items_->resume_key(), plan_.request.now};
  if (Bytes beyond; items_->write(beyond, 1, 1) > 0) {
    next_cursor_ = cursor.encode(plan_.request.listing);
  }
  return false;
}

void Query::write_end(Bytes& out) const {
  if (!is_in(Format::json)) {
    return;
  }
  if (plan_.request.listing.empty()) {
    out.append("]}\n");
  } else if (next_cursor_) {
    out.append(fmt::format("],\"next\":\"{}\"}}\n", *next_cursor_));
  } else {
    out.append("],\"next\":null}\n");
  }
}

}  // namespace tablesalt
