#pragma once

#include <optional>
#include <vector>

#include "ingest/event_writer.h"
#include "ingest/import/json_cutter.h"

namespace tablesalt {

// Parses a JSON file's pieces as POST /v1/events would, such that each event and each refusal has
// its line.
class PieceParser {
 public:
  // `options` must outlive it.
  explicit PieceParser(const WriteOptions& options);

  // Takes some of the next lines, while each is one object with nothing to refuse, and notes each
  // event's line. That is nearly all of JSON Lines, at under half the cost of a piece at a time.
  std::optional<Mutation> take_lines(JsonCutter& pieces, std::vector<size_t>& lines);

  Parsed parse(const JsonPiece& piece);

  // If the last piece was refused only for where its local times fall, its events at those clock
  // times in UTC.
  std::optional<Mutation> clock_times(const Parsed& last);

 private:
  const WriteOptions& options_;
  WriteOptions as_utc_;
  Stamper stamper_;
  Bytes body_;
};

}  // namespace tablesalt
