#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ingest/import/text_reader.h"

namespace tablesalt {

struct JsonPiece {
  size_t line = 0;        // where it starts, from 1
  std::string_view text;  // lasts until the next piece
  std::string fault;      // instead of the text, where no document could be made out
};

// Cuts JSON of any size into its documents, and arrays into their elements. It follows brackets and
// quotes alone; whether a piece is valid is for the parser to say.
class JsonCutter {
 public:
  // With `whole_arrays`, an array is one piece.
  JsonCutter(TextReader& input, bool whole_arrays) : input_(input), whole_arrays_(whole_arrays) {}

  std::optional<JsonPiece> next();

  // A guess at the next piece that costs far less: its line, if that is short, starts and ends like
  // an object, and has `padding` readable bytes after it. Once the parser agrees, take() it.
  std::optional<JsonPiece> peek_line(size_t padding);
  void take(const JsonPiece& line);

 private:
  bool skip_to_document();
  void skip_line();
  JsonPiece skip_broken();
  bool at_sibling(size_t indent) const;
  void look_ahead(size_t bytes);

  TextReader& input_;
  bool whole_arrays_;
  size_t line_ = 1;
  size_t indent_ = 0;                 // of the first document on this line
  bool at_line_start_ = true;         // no document has started on it
  std::optional<size_t> array_line_;  // where the open array starts
};

}  // namespace tablesalt
