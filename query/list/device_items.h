#pragma once

#include <string>

#include "query/read_request.h"
#include "query/scan/scan.h"

namespace tablesalt {

// One item for each device of a source that `wants` picks.
template <typename Source, typename State>
class DeviceItems : public Items {
 public:
  DeviceItems(const Reading& reading, const ReadRequest& request)
      : style_(request.style), devices_(reading, request.resume.value_or(Key())) {}

  std::string_view name() const final { return "devices"; }

  size_t write(Bytes& out, size_t most, size_t bytes) final {
    size_t count = 0;
    for (const State* state = nullptr;
         count < most && out.size() < bytes && (state = devices_.next()) != nullptr;) {
      if (wants(*state)) {
        style_.begin_item(out);
        write_device(out, *state);
        style_.end_item(out);
        last_ = state->device;
        ++count;
      }
    }
    return count;
  }

  Key resume_key() const final { return KeyView{last_ + '\0'}; }
  void rest() final { devices_.rest(); }

 protected:
  virtual bool wants(const State& state) const = 0;
  virtual void write_device(Bytes& out, const State& state) = 0;

  Style style_;

 private:
  Source devices_;
  std::string last_;
};

}  // namespace tablesalt
