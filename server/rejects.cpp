#include "server/rejects.h"

#include <fmt/format.h>

#include "base/json_text.h"
#include "base/time_writer.h"
#include "http/message.h"

namespace tablesalt {
namespace {

// Spells out control characters, U+0080 to U+009F among them, which a terminal would obey.
std::string printable(std::string_view text) {
  std::string shown;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool is_wide =
        text[i] == '\xc2' && i + 1 < text.size() && (text[i + 1] & '\xe0') == '\x80';
    const auto byte = static_cast<unsigned char>(is_wide ? text[++i] : text[i]);
    if (is_wide || byte < 0x20 || byte == 0x7f) {
      shown += fmt::format("\\x{:02x}", byte);
    } else {
      shown += text[i];
    }
  }
  return shown;
}

void append_reject(Bytes& out, const Reject& reject) {
  out.append(fmt::format(R"({{"ts":"{}","sender":)", format_time(reject.time)));
  append_json_string(out, reject.sender);
  out.put(',');
  http::append_error_members(out, reject.cause);
  if (reject.index) {
    out.append(fmt::format(R"(,"index":{})", *reject.index));
  }
  out.append(R"(,"text":)");
  append_json_string(out, printable(reject.text));
  out.put('}');
}

}  // namespace

void Rejects::add(Reject reject) {
  const std::lock_guard lock(mutex_);
  latest_.push_front(std::move(reject));
  if (latest_.size() > kKept) {
    latest_.pop_back();
  }
}

Bytes Rejects::json() const {
  const std::lock_guard lock(mutex_);
  Bytes out(R"({"rejects":[)");
  for (std::string_view lead; const Reject& reject : latest_) {
    out.append(std::exchange(lead, ","));
    append_reject(out, reject);
  }
  out.append("]}\n");
  return out;
}

}  // namespace tablesalt
