#include "query/sql/sql.h"

#include <set>

#include "base/json_text.h"
#include "query/output/csv.h"
#include "query/sql/statement.h"

namespace tablesalt {
namespace {

constexpr size_t kLargeRowBytes = 1 * MiB;

// What goes before each of a row's cells in JSON Lines. A repeated name gets a number, as `ts:1`.
std::vector<std::string> member_leads(std::span<const std::string> columns) {
  std::vector<std::string> leads;
  std::set<std::string> taken;
  for (const std::string& column : columns) {
    std::string name = column;
    for (size_t number = 1; !taken.insert(name).second; ++number) {
      name = fmt::format("{}:{}", column, number);
    }
    Bytes lead(leads.empty() ? "{" : ",");
    append_json_string(lead, name);
    lead.put(':');
    leads.emplace_back(lead.view());
  }
  return leads;
}

class Rows final : public Items {
 public:
  Rows(std::string_view text, Reading& reading, const ReadRequest& request)
      : context_(reading.context()),
        style_(request.style),
        statement_(text, reading, request.now),
        memory_(context_) {
    if (style_.format == Format::ndjson) {
      leads_ = member_leads(statement_.columns());
      row_end_ = "}";
    } else {
      leads_.assign(statement_.columns().size(), ",");
      leads_.front() = style_.is_csv() ? "" : "[";
      row_end_ = style_.is_csv() ? "" : "]";
    }
  }

  std::string_view name() const override { return "rows"; }

  void write_json_header(Bytes& out) override {
    out.append(R"("columns":)");
    for (size_t column = 0; column < leads_.size(); ++column) {
      out.append(leads_[column]);
      append_json_string(out, statement_.columns()[column]);
    }
    out.append("],");
  }

  void write_csv_header(Bytes& out) override {
    append_csv_text(out, statement_.columns().front());
    end_csv_header(out, std::span(statement_.columns()).subspan(1));
  }

  size_t write(Bytes& out, size_t most, size_t bytes) override {
    size_t count = 0;
    for (; count < most && out.size() < bytes && statement_.step(); ++count) {
      style_.begin_item(out);
      write_row(out);
      style_.end_item(out);
    }
    return count;
  }

  // A statement can give rows for ever, so the timeout is for all its pieces together.
  void rest() override {
    context_.pause_clock();
    statement_.rest();
    memory_.count(0);
  }

 private:
  void write_row(Bytes& out) {
    const size_t start = out.size();
    for (size_t column = 0; column < leads_.size(); ++column) {
      out.append(leads_[column]);
      write_cell(out, statement_.cell(column));
      if (out.size() - start > kLargeRowBytes) {
        memory_.hold(out.capacity(), "select fewer or shorter columns");
      }
    }
    out.append(row_end_);
  }

  void write_cell(Bytes& out, const std::optional<Value>& value) const {
    if (!value) {
      out.append(style_.is_csv() ? "" : "null");
    } else if (style_.is_csv()) {
      append_csv(out, *value);
    } else {
      append_json(out, *value);
    }
  }

  QueryContext& context_;
  Style style_;
  sql::Statement statement_;
  QueryMemory memory_;
  std::vector<std::string> leads_;
  std::string_view row_end_;
};

}  // namespace

Plan plan_sql(std::string_view statement, Parameters& given, ReadRequest request) {
  if (statement.size() > kMaxStatementBytes) {
    throw Error(Code::too_large, "a statement may have {} KiB", kMaxStatementBytes / KiB);
  }
  if (given.take("tz")) {
    throw Parameters::refusal("tz",
                              "times in SQL are UTC; write an offset, or give time_bucket a zone");
  }
  request.take_format(given);
  return {.request = std::move(request),
          .unbounded = true,
          .open = [text = std::string(statement)](Reading& reading, const ReadRequest& taken) {
            return std::make_unique<Rows>(text, reading, taken);
          }};
}

}  // namespace tablesalt
