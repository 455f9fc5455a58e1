#include "ingest/json_body.h"

#include <algorithm>

#include "base/text.h"
#include "ingest/json_document.h"
#include "ingest/json_framing.h"
#include "ingest/json_tokens.h"
#include "ingest/shape/shape.h"

namespace tablesalt {
namespace {

constexpr std::string_view kBlank = " \t\r";

// Reads a body a line at a time, which is how nearly all come and lets a broken line cost only
// itself. Lines that are not one whole document take a slower way.
class BodyReader {
 public:
  BodyReader(std::string_view body, EventWriter& events) : body_(body), events_(events) {}

  void read() {
    for (size_t start = 0; start < body_.size(); ++start) {
      const size_t end = line_end(start);
      start = read_line(start, end) ? end : read_documents(start);
    }
  }

 private:
  size_t line_end(size_t from) const { return std::min(body_.find('\n', from), body_.size()); }

  // Files that were joined with `cat` keep their byte-order marks.
  size_t skip_blanks(size_t at) const {
    at += mark_bytes(body_.substr(at));
    return std::min(body_.find_first_not_of(kBlank, at), body_.size());
  }

  bool at_line_end(size_t at) const { return at == body_.size() || body_[at] == '\n'; }

  bool read_line(size_t start, size_t end) {
    start = body_[start] == '{' ? start : skip_blanks(start);
    if (start == end) {
      return true;
    }
    const EventWriter::Mark mark = events_.mark();
    if (const auto fault = read_document(body_.substr(start, end - start), events_)) {
      fault_ = *fault;
      events_.rewind(mark);
      return false;
    }
    among_lines_ = true;
    return true;
  }

  // Reads documents that share a line or span several, up to one that ends a line. Returns that
  // end.
  size_t read_documents(size_t line_start) {
    const EventWriter::Mark mark = events_.mark();
    const size_t first_line_end = line_end(line_start);
    for (size_t at = skip_blanks(line_start); !at_line_end(at);) {
      // Where a search for an end has failed, later ones stay on their line, to keep it linear.
      const size_t limit = at < searched_ ? first_line_end : body_.size();
      const DocumentEnd end = find_document_end(body_.substr(at, limit - at));
      const auto fault = end.closed ? read_padded(at, end.offset) : fault_;
      if (fault) {
        if (end.closed ? at + end.offset > first_line_end : at > first_line_end) {
          refuse_body(at, *fault);
        }
        searched_ = std::max(searched_, at + end.offset);
        events_.rewind(mark);
        refuse_line(line_start, *fault);
        return first_line_end;
      }
      at = skip_blanks(at + end.offset);
      if (at_line_end(at)) {
        among_lines_ = true;
        return at;
      }
    }
    return first_line_end;
  }

  // The parser may look at the byte after a document, so one that could pass for more of it must
  // not follow. Nothing valid starts with those.
  std::optional<std::string_view> read_padded(size_t at, size_t size) {
    if (at + size < body_.size() &&
        std::string_view(",:]}").find(body_[at + size]) != std::string_view::npos) {
      return "text follows its end";
    }
    return read_document(body_.substr(at, size), events_);
  }

  void refuse_line(size_t start, std::string_view fault) {
    if (continues_on_next_line(body_.substr(start), among_lines_)) {
      refuse_body(start, "it is cut off, or a quote or bracket is missing or out of place");
    }
    const std::string_view line = body_.substr(start, line_end(start) - start);
    events_.set_source(line);
    events_.refuse(Error(Code::bad_json, "{} is not valid JSON: {}", excerpt(line), fault));
    events_.end_event();
  }

  [[noreturn]] void refuse_body(size_t start, std::string_view fault) const {
    throw Error(Code::bad_json,
                "the document that starts on line {} is not valid JSON: {}; nothing was stored",
                1 + std::ranges::count(body_.substr(0, start), '\n'), fault);
  }

  std::string_view body_;
  EventWriter& events_;
  std::string_view fault_;  // of the current line, taken alone
  size_t searched_ = 0;
  bool among_lines_ = false;
};

// Protobuf has control characters for its first tags, and may well start with a line feed.
bool looks_binary(std::string_view body) {
  const auto is_control = [](unsigned char c) { return c < ' ' && !is_json_space(c); };
  return !body.starts_with('{') && !body.starts_with('[') &&
         std::ranges::any_of(body.substr(0, 64), is_control);
}

// What is quoted of an array's element runs on into the next ones.
void end_at_event(Refusal& refusal) {
  const DocumentEnd end = find_document_end(refusal.text);
  if (end.closed && refusal.error.code() != Code::bad_json) {
    refusal.text.resize(end.offset);
  }
}

}  // namespace

Parsed parse_json_body(Bytes& body, const WriteOptions& options, Stamper& stamper) {
  body.reserve(body.size() + kJsonPadding);
  std::memset(body.room(kJsonPadding), 0, kJsonPadding);
  // C firmware often sends its string's terminator.
  constexpr std::string_view kTrailing("\0 \t\r\n", 5);
  const std::string_view text = body.view().substr(0, body.view().find_last_not_of(kTrailing) + 1);
  if (options.shape && options.shape->preset && looks_binary(text)) {
    throw Error(Code::bad_json,
                "the body is protobuf or another binary format; choose JSON in the sender's "
                "settings");
  }
  EventWriter events(options, stamper, text.size() / 2);
  BodyReader(text, events).read();
  Parsed parsed = std::move(events).finish();
  std::ranges::for_each(parsed.refusals, end_at_event);
  return parsed;
}

}  // namespace tablesalt
