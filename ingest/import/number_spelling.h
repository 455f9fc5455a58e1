#pragma once

#include <optional>
#include <string>
#include <string_view>

// Numbers as people and spreadsheets write them. A `mark` is a decimal mark: a point or a comma.
namespace tablesalt {

// The JSON for a number such as `1.234,5`, `+.5` or `1 000`. Digits that a number would not keep,
// as in `0042` or a 25-digit serial, are no number.
std::optional<std::string> json_number(std::string_view text, char mark);

// Rewrites `(3.25)` and `3.25-`, as business software has them, to `-3.25`. Other text stays.
std::string with_leading_minus(std::string_view text);

// The mark that `text` shows to be in use, as `21,5` does and `1,234` does not.
std::optional<char> proven_mark(std::string_view text);

// Whether it is one number with one mark and another with the other, as `1,234` is.
bool depends_on_mark(std::string_view text);

}  // namespace tablesalt
