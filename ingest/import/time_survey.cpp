#include "ingest/import/time_survey.h"

#include <algorithm>

#include "base/time_parser.h"
#include "ingest/import/number_spelling.h"
#include "store/encoding.h"

namespace tablesalt {
namespace {

constexpr std::string_view kFormatRemedy =
    "say which with --time-format, such as '%d/%m/%Y %H:%M' or '%m/%d/%Y %H:%M'";

std::string place_of(size_t line, std::string_view text) {
  return fmt::format("{} on line {}", excerpt(text), line);
}

}  // namespace

std::optional<Nanos> read_standard_time(std::string_view text, const ImportOptions& options,
                                        const std::optional<Zone>& zone) {
  if (!options.time_format.empty() || text.size() < 10 || text[4] != '-') {
    return std::nullopt;
  }
  const auto parsed = parse_time(text, {.zone = zone});
  return parsed ? std::optional(parsed->time) : std::nullopt;
}

std::optional<IsoTime> read_time_cell(std::string_view text, const ImportOptions& options,
                                      DateOrder order) {
  return options.time_format.empty() ? IsoTime::from_usual(text, order)
                                     : IsoTime::from_format(text, options.time_format);
}

std::string unreadable_time(std::string_view text, const ImportOptions& options) {
  if (text.empty()) {
    return "the time is missing";
  }
  if (!options.time_format.empty()) {
    return fmt::format("the time {} does not match --time-format", excerpt(text));
  }
  if (json_number(text, '.') || json_number(text, ',')) {
    return fmt::format(
        "the time {} looks like an uptime or a spreadsheet's day number; format the column as "
        "dates and export it again, or give --time-format %s for Unix seconds before 2000",
        excerpt(text));
  }
  return fmt::format("{} is not a time in a known spelling; see --time-format and --time-column",
                     excerpt(text));
}

Error zone_needed(size_t line) {
  return {Code::bad_time,
          "the time on line {} has no offset; name its zone with --tz, such as --tz Europe/Berlin "
          "or --tz UTC",
          line};
}

void TimeSurvey::see(size_t line, std::string_view text) {
  if (read_standard_time(text, options_, std::nullopt)) {
    any_read_ = true;
    return;
  }
  Orders valid;
  std::optional<IsoTime> known;
  for (size_t i = 0; i < kDateOrders.size(); ++i) {
    if (const auto iso = read_time_cell(text, options_, kDateOrders[i])) {
      valid.set(i);
      readings_[i] = stable_hash(iso->text(), readings_[i]);
      if (known && known->text() != iso->text() && first_doubt_.empty()) {
        first_doubt_ = place_of(line, text);
      }
      known = iso;
    }
  }
  if (!known) {
    any_read_ = any_read_ || (options_.time_format.empty() && plausible_unix_time(text));
    if (first_unread_.empty()) {
      first_unread_ = fmt::format("line {}: {}", line, unreadable_time(text, options_));
    }
    return;
  }
  any_read_ = true;
  if (known->needs_zone() && options_.zone.empty()) {
    throw zone_needed(line);
  }
  if ((possible_ & valid).none()) {
    throw Error(Code::bad_time, "{} and {} put the day and the month in different orders; {}",
                last_proof_, place_of(line, text), kFormatRemedy);
  }
  if ((possible_ & valid) != possible_) {
    possible_ &= valid;
    last_proof_ = place_of(line, text);
  }
}

// Dates that need an order are checked to the end, because a spreadsheet may have swapped some.
bool TimeSurvey::settled() const {
  return any_read_ && !options_.zone.empty() && possible_.all() && first_doubt_.empty();
}

DateOrder TimeSurvey::order() const {
  if (!any_read_ && !first_unread_.empty()) {
    throw Error(Code::bad_time, "{}", first_unread_);
  }
  std::optional<size_t> chosen;
  for (size_t i = 0; i < kDateOrders.size(); ++i) {
    if (!possible_[i]) {
      continue;
    }
    if (chosen && readings_[*chosen] != readings_[i]) {
      throw Error(Code::bad_time, "no row shows which part of {} is the day; {}", first_doubt_,
                  kFormatRemedy);
    }
    chosen = chosen.value_or(i);
  }
  return kDateOrders[*chosen];
}

}  // namespace tablesalt
