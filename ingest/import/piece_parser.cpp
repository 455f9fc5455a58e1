#include "ingest/import/piece_parser.h"

#include <algorithm>

#include "ingest/json_body.h"
#include "ingest/json_document.h"

namespace tablesalt {
namespace {

// Small enough to stay in the cache, and far from kMaxFlattenedBytes.
constexpr size_t kLinesBytes = 32 * KiB;

Parsed refused(const Error& error) {
  return {MutationBuilder().finish(), {.rejected = 1}, {{0, error}}};
}

}  // namespace

PieceParser::PieceParser(const WriteOptions& options) : options_(options), as_utc_(options) {
  as_utc_.time.zone = cctz::utc_time_zone();
}

std::optional<Mutation> PieceParser::take_lines(JsonCutter& pieces, std::vector<size_t>& lines) {
  lines.clear();
  auto line = pieces.peek_line(kJsonPadding);
  if (!line) {
    return std::nullopt;
  }
  EventWriter events(options_, stamper_, kLinesBytes);
  for (size_t bytes = 0; line && bytes < kLinesBytes; line = pieces.peek_line(kJsonPadding)) {
    const EventWriter::Mark before = events.mark();
    if (read_document(line->text, events) || events.mark().tally.rejected > 0) {
      events.rewind(before);
      break;
    }
    lines.resize(events.mark().tally.accepted, line->line);
    bytes += line->text.size();
    pieces.take(*line);
  }
  return lines.empty() ? std::nullopt : std::optional(std::move(events).finish().mutation);
}

Parsed PieceParser::parse(const JsonPiece& piece) {
  if (!piece.fault.empty()) {
    return refused(Error(Code::bad_json, "{}", piece.fault));
  }
  body_.clear();
  body_.append(piece.text);
  // On one line, a fault is a refusal that shows the text.
  std::replace(body_.data(), body_.data() + body_.size(), '\n', ' ');
  try {
    return parse_json_body(body_, options_, stamper_);
  } catch (const Error& error) {
    return refused(error);
  }
}

std::optional<Mutation> PieceParser::clock_times(const Parsed& last) {
  if (!last.causes.contains(Code::bad_time)) {
    return std::nullopt;
  }
  Parsed again = parse_json_body(body_, as_utc_, stamper_);
  return again.tally.rejected == 0 ? std::optional(std::move(again.mutation)) : std::nullopt;
}

}  // namespace tablesalt
