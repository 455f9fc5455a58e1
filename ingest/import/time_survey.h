#pragma once

#include <array>
#include <bitset>
#include <string>
#include <string_view>

#include "ingest/import/options.h"
#include "ingest/import/time_spelling.h"

namespace tablesalt {

// A time cell that is RFC 3339 as it stands, as in most large files, and so needs no rewriting.
std::optional<Nanos> read_standard_time(std::string_view text, const ImportOptions& options,
                                        const std::optional<Zone>& zone);

// Reads a time cell in the format that was given, or else in any usual spelling.
std::optional<IsoTime> read_time_cell(std::string_view text, const ImportOptions& options,
                                      DateOrder order);

// Why neither that nor plausible_unix_time() reads a cell.
std::string unreadable_time(std::string_view text, const ImportOptions& options);

// For a first pass that meets a time with no offset, and has no zone for it.
Error zone_needed(size_t line);

// Learns from a CSV's times which part of a date is the day. Both calls throw an Error that names
// a flag for what the file cannot settle.
class TimeSurvey {
 public:
  explicit TimeSurvey(const ImportOptions& options) : options_(options) {}

  void see(size_t line, std::string_view text);

  // Whether further rows can change nothing.
  bool settled() const;

  DateOrder order() const;

 private:
  using Orders = std::bitset<kDateOrders.size()>;

  const ImportOptions& options_;
  Orders possible_ = Orders().set();
  std::array<uint64_t, kDateOrders.size()> readings_{};  // a hash of what each order has made
  bool any_read_ = false;
  std::string first_unread_;  // these three are for messages
  std::string first_doubt_;
  std::string last_proof_;
};

}  // namespace tablesalt
