#include "ingest/write_options.h"

#include <algorithm>
#include <charconv>

#include "base/limits.h"
#include "base/utf8.h"
#include "ingest/shape/shape.h"

namespace tablesalt {
namespace {

bool has_control_character(std::string_view text) {
  // No early exit, so that it is vectorized. U+0080 to U+009F are C2 80 to C2 9F.
  unsigned char suspect = 0;
  for (const unsigned char byte : text) {
    suspect |= static_cast<int>(byte < 0x20) | static_cast<int>(byte >= 0x7f);
  }
  for (size_t i = 0; suspect != 0 && i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if (byte < 0x20 || byte == 0x7f || (i > 0 && text[i - 1] == '\xc2' && byte < 0xa0)) {
      return true;
    }
  }
  return false;
}

}  // namespace

Nanos Stamper::next(Nanos now) {
  now += own_ - now % step_;
  Nanos last = last_.load(std::memory_order_relaxed);
  const auto after = [&](Nanos time) { return std::max(now, time + step_); };
  while (!last_.compare_exchange_weak(last, after(last), std::memory_order_relaxed)) {
  }
  return after(last);
}

WriteOptions WriteOptions::take_from(Parameters& parameters, const IngestOptions& settings,
                                     Nanos now, std::string_view preset) {
  const auto zone = parameters.take_as<Zone>("tz", load_zone);
  return {
      .device = parameters.take_as<std::string>("device", parse_device).value_or(""),
      .device_prefix = parameters.take_as<std::string>("device_prefix", parse_device).value_or(""),
      .shape = Shape::take_from(parameters, preset),
      .time = {now, zone ? zone : settings.default_zone,
               parameters.take_as<Nanos>("precision", parse_time_unit)},
      .max_future = settings.max_future,
      .atomic = parameters.take_flag("atomic"),
      .stamp = parameters.take_flag("stamp"),
  };
}

std::optional<Error> read_seq(std::string_view text, uint32_t& seq) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), seq);
  if (error == std::errc() && end == text.end()) {
    return std::nullopt;
  }
  return Error(Code::bad_seq, "seq is {}; it must be a whole number from 0 to 4294967295",
               excerpt(text));
}

std::optional<Error> check_device(std::string_view device) {
  if (device.empty() || device.size() > kMaxDeviceBytes) {
    return Error(Code::bad_device, "the device {} has {} bytes; it must have 1 to {}",
                 excerpt(device), device.size(), kMaxDeviceBytes);
  }
  if (has_control_character(device)) {
    return Error(Code::bad_device, "the device {} has a control character", excerpt(device));
  }
  return std::nullopt;
}

Result<std::string> parse_device(std::string_view text) {
  if (auto error = check_device(text)) {
    return std::move(*error);
  }
  if (!is_utf8(text)) {
    return Error(Code::bad_device, "the device {} is not UTF-8", excerpt(text));
  }
  return std::string(text);
}

}  // namespace tablesalt
