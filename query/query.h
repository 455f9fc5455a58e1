#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "query/read_request.h"
#include "query/scan/scan.h"

namespace tablesalt {

// A request that has been read and checked, with the way to its items.
struct Plan {
  ReadRequest request;
  Part part = Part::rows;  // that it reads
  bool unbounded = false;  // its work may be far more than the rows it reads
  std::function<std::unique_ptr<Items>(Reading&, const ReadRequest&)> open;
  // For items that are the whole reply, in a format of their own. Both are literals.
  std::string_view content_type;
  std::string_view headers;

  // Whether its first piece takes so little work that it is not worth another thread.
  bool is_quick(const Snapshot& snapshot) const {
    return !unbounded && request.filter.labels.empty() &&
           snapshot.is_quick(request.filter.selection, part);
  }
};

// Reads a route's parameters. Throws Error(bad_parameter).
using Planner = std::function<Plan(Parameters&, ReadRequest)>;

// One query's reply, made a piece at a time from one snapshot. For one thread at a time.
class Query {
 public:
  Query(Plan plan, Snapshot snapshot, std::unique_ptr<QueryContext> context);

  // Appends the next piece, and returns whether more follow. A page is always one piece.
  bool next(Bytes& out);

  std::string_view content_type() const;
  std::string_view headers() const { return plan_.headers; }

  // After a page: the cursor of the next, unless this was the last.
  const std::optional<std::string>& next_cursor() const { return next_cursor_; }

 private:
  bool is_in(Format format) const;
  bool write_first(Bytes& out);
  bool write_page(Bytes& out);
  bool write_piece(Bytes& out);
  void write_end(Bytes& out) const;

  Plan plan_;
  std::unique_ptr<QueryContext> context_;
  Reading reading_;
  std::unique_ptr<Items> items_;
  std::optional<std::string> next_cursor_;
};

}  // namespace tablesalt
