#include "query/list/fields.h"

#include "base/json_text.h"
#include "query/output/csv.h"
#include "query/scan/column_names.h"

namespace tablesalt {
namespace {

class Fields final : public Items {
 public:
  Fields(const Reading& reading, const ReadRequest& request)
      : style_(request.style), names_(field_names(reading)) {}

  std::string_view name() const override { return "fields"; }
  void write_csv_header(Bytes& out) override { out.append("field\n"); }

  size_t write(Bytes& out, size_t most, size_t bytes) override {
    const size_t first = next_;
    for (; next_ < names_.size() && next_ - first < most && out.size() < bytes; ++next_) {
      style_.begin_item(out);
      (style_.is_csv() ? append_csv_text : append_json_string)(out, names_[next_]);
      style_.end_item(out);
    }
    return next_ - first;
  }

 private:
  Style style_;
  std::vector<std::string> names_;
  size_t next_ = 0;
};

}  // namespace

Plan plan_fields(Parameters& given, ReadRequest request) {
  request.take_devices_and_times(given);
  request.take_fields(given);
  request.take_style(given);
  return {.request = std::move(request),
          .part = Part::summary,
          .open = [](Reading& reading, const ReadRequest& taken) {
            return std::make_unique<Fields>(reading, taken);
          }};
}

}  // namespace tablesalt
