#pragma once

#include <string_view>

// Where documents end in a body that is not one clean document a line. These look only at brackets,
// quotes and line ends; whether a document is valid is for the parser to say.
namespace tablesalt {

struct DocumentEnd {
  size_t offset;  // after the closing bracket, or where the search gave up
  bool closed;
};

// For the document at the front of `text`.
DocumentEnd find_document_end(std::string_view text);

// For a broken line at the front of `text`, indentation included: whether the lines after it are
// the rest of it, as in a cut-off array or a pretty-printed object, rather than events of their
// own. `among_lines` says that whole documents came before it.
bool continues_on_next_line(std::string_view text, bool among_lines);

}  // namespace tablesalt
