#include "ingest/device_id.h"

#include "base/limits.h"
#include "base/utf8.h"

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
