#pragma once

#include <limits>

#include "base/bytes.h"
#include "base/limits.h"
#include "store/key.h"

namespace tablesalt {

constexpr size_t kNoLimit = std::numeric_limits<size_t>::max();

// A query's result, as the text of one item after another: events, devices or rows of statistics.
class Items {
 public:
  virtual ~Items() = default;

  // The JSON member that holds them.
  virtual std::string_view name() const = 0;

  // Called first, for JSON alone: any members before that one, each with a comma after it.
  virtual void write_json_header(Bytes& /*out*/) {}

  // Called first, for CSV alone.
  virtual void write_csv_header(Bytes& out) = 0;

  // Appends items until there are `most`, or `out` has `bytes`. Returns how many: 0 only at the
  // end, provided that `out` starts with less.
  virtual size_t write(Bytes& out, size_t most, size_t bytes) = 0;

  // Where a page that goes on after the last item written starts.
  virtual Key resume_key() const { return {}; }

  // The client may take a while to ask for more. See Scan::rest.
  virtual void rest() {}
};

// Items that are all of a reply, in a format of their own. See Plan::content_type.
class WholeReply : public Items {
 public:
  std::string_view name() const final { return {}; }
  void write_csv_header(Bytes& /*out*/) final {}
};

}  // namespace tablesalt
