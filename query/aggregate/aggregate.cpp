#include "query/aggregate/aggregate.h"

#include "base/json_text.h"
#include "query/aggregate/group_rows.h"
#include "query/aggregate/shard_groups.h"
#include "query/output/csv.h"
#include "query/scan/column_names.h"

namespace tablesalt {
namespace {

// Writes one row for each group and bucket.
class AggregateRows final : public Items {
 public:
  AggregateRows(const Reading& reading, const Style& style, const AggregateSpec& spec)
      : reading_(reading), style_(style), spec_(spec), groups_(reading, spec) {}

  std::string_view name() const override { return "rows"; }

  void write_csv_header(Bytes& out) override {
    csv_fields_ = field_names(reading_);
    std::vector<std::string> columns;
    for (const std::string& field : csv_fields_) {
      for (const Function& function : spec_.functions) {
        columns.push_back(field + '.' + function.name);
      }
    }
    out.append(spec_.buckets ? "group,ts" : "group");
    end_csv_header(out, columns);
  }

  size_t write(Bytes& out, size_t most, size_t bytes) override {
    size_t count = 0;
    while (count < most && out.size() < bytes && next_row()) {
      const size_t start = out.size();
      out.append(lead_.view());
      if (spec_.buckets) {
        out.append(style_.is_csv() ? "," : R"(,"ts":)");
        style_.append_time(out, row_.bucket);
      }
      if (style_.is_csv() ? write_csv_cells(out) : write_json_fields(out)) {
        style_.end_item(out);
        ++count;
      } else {
        out.truncate(start);
      }
    }
    return count;
  }

  void rest() override { groups_.rest(); }

 private:
  bool next_row() {
    while (!rows_ || !rows_->next(row_)) {
      reading_.context().check();
      auto group = groups_.next();
      if (!group) {
        return false;
      }
      lead_.clear();
      style_.begin_item(lead_);
      lead_.append(style_.is_csv() ? "" : R"({"group":)");
      (style_.is_csv() ? append_csv_text : append_json_string)(lead_, group->name);
      rows_.emplace(std::move(*group), spec_);
    }
    return true;
  }

  // Calls visit(field, function index, value) for each result to show, and returns whether there
  // was any. Text has only count, first and last.
  template <typename Visit>
  bool for_each_result(Visit&& visit) const {
    const size_t functions = spec_.functions.size();
    bool any = false;
    for (size_t i = 0; i < row_.fields.size(); ++i) {
      const std::string& field = (*rows_->group().field_names)[row_.fields[i]];
      for (size_t index = 0; index < functions; ++index) {
        if (!row_.text_only[i] || spec_.functions[index].takes_text()) {
          visit(field, index, row_.values[i * functions + index]);
          any = true;
        }
      }
    }
    return any;
  }

  bool write_json_fields(Bytes& out) const {
    const std::string* open_field = nullptr;
    const bool any =
        for_each_result([&](const std::string& field, size_t index, const auto& value) {
          if (open_field != &field) {
            out.append(open_field == nullptr ? R"(,"fields":{)" : "},");
            append_json_string(out, field);
            out.put(':');
          }
          out.append(std::exchange(open_field, &field) == &field ? ",\"" : "{\"");
          out.append(spec_.functions[index].name);
          out.append("\":");
          if (value) {
            append_json(out, *value);
          } else {
            out.append("null");
          }
        });
    out.append("}}}");
    return any;
  }

  bool write_csv_cells(Bytes& out) const {
    const size_t functions = spec_.functions.size();
    CsvCells cells(out, csv_fields_.size() * functions);
    const bool any =
        for_each_result([&](const std::string& field, size_t index, const auto& value) {
          if (value) {
            append_csv(cells.at(index_of(csv_fields_, field) * functions + index), *value);
          }
        });
    cells.finish();
    return any;
  }

  const Reading& reading_;
  Style style_;
  const AggregateSpec& spec_;
  ShardGroups groups_;
  std::optional<GroupRows> rows_;
  GroupRows::Row row_;
  Bytes lead_;  // a row's text up to its time
  std::vector<std::string> csv_fields_;
};

}  // namespace

Plan plan_aggregate(Parameters& given, ReadRequest request) {
  request.take_devices_and_times(given);
  request.take_fields(given);
  request.take_conditions(given);
  request.take_style(given);
  AggregateSpec spec = AggregateSpec::take_from(given, request);
  const bool unbounded = spec.grouping == AggregateSpec::Grouping::label ||
                         (spec.needs_lead_in() && request.filter.selection.from != kDawn);
  // The plan outlives its items, so they may refer to the spec.
  return {.request = std::move(request),
          .unbounded = unbounded,
          .open = [spec = std::move(spec)](Reading& reading, const ReadRequest& taken) {
            spec.prepare(reading);
            return std::make_unique<AggregateRows>(reading, taken.style, spec);
          }};
}

}  // namespace tablesalt
