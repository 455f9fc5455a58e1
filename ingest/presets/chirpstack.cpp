#include <fmt/format.h>

#include "ingest/presets/lorawan.h"
#include "ingest/presets/presets.h"
#include "ingest/shape/embedded_json.h"

namespace tablesalt {
namespace {

enum class Kind : uint8_t { unsaid, uplink, status, other };

Kind kind_named(std::string_view event) {
  return event == "up" ? Kind::uplink : event == "status" ? Kind::status : Kind::other;
}

// For archives, which lack the parameter `event`. A v3 join has rxInfo too, v3 acks and errors have
// fCnt, an integration's result has an object, and a link check has a margin.
Kind kind_by_keys(const JsonNode& message) {
  const auto has = [&](auto... keys) { return (static_cast<bool>(message[keys]) || ...); };
  if (has("integrationName", "gwCnt")) {
    return Kind::other;
  }
  if (has("fPort", "data", "object", "objectJSON") ||
      (has("rxInfo") && has("fCnt", "deviceInfo"))) {
    return Kind::uplink;
  }
  return has("margin", "batteryLevel", "batteryLevelUnavailable", "externalPowerSource")
             ? Kind::status
             : Kind::other;
}

// The hex form of an EUI in base64, as v3's `json` marshaler sends it. Empty for any other text.
std::string hex_of_base64(std::string_view eui) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  constexpr size_t kLength = 11;  // 64 bits and 2 to spare
  if (eui.size() != kLength + 1 || eui.find_first_not_of(kDigits) != kLength || eui.back() != '=') {
    return {};
  }
  unsigned __int128 bits = 0;
  for (const char digit : eui.substr(0, kLength)) {
    bits = bits << 6 | kDigits.find(digit);
  }
  return fmt::format("{:016x}", static_cast<uint64_t>(bits >> 2));
}

void read_uplink(const JsonNode& message, MessageWriter& out) {
  const JsonNode& given = message["objectJSON"];
  const auto embedded = given.is_text() ? parse_embedded_object(given.spelling) : nullptr;
  const JsonNode& object = embedded ? *embedded : given.is_text() ? JsonNode::none() : given;
  add_uplink({.decoded = message["object"].or_else(object),
              .payload = message["data"],
              .gateways = message["rxInfo"],
              .frame_count = message["fCnt"],
              .port = message["fPort"]},
             out);
}

void read_status(const JsonNode& message, MessageWriter& out) {
  out.add("lora.margin", or_zero(message["margin"]));
  if (!message["batteryLevelUnavailable"].is_true() && !message["externalPowerSource"].is_true()) {
    out.add("lora.battery", or_zero(message["batteryLevel"]));
  }
}

void read_message(const JsonNode& message, Kind kind, MessageWriter& out) {
  const JsonNode& eui = message["deviceInfo"]["devEui"].or_else(message["devEUI"]);
  if (kind == Kind::uplink) {
    read_uplink(message, out);
  } else if (kind == Kind::status) {
    read_status(message, out);
  } else if (!eui) {
    out.refuse(Error(Code::bad_event,
                     "it is not a message of ChirpStack: it has no deviceInfo.devEui or devEUI"));
  }
  const std::string hex = hex_of_base64(eui.spelling);
  const JsonNode converted = JsonNode::of(Value::string(hex));
  out.end(hex.empty() ? eui : converted, message["time"].or_else(message["publishedAt"]));
}

}  // namespace

Preset chirpstack_preset(Parameters& parameters) {
  const auto events = parameters.take_all("event");  // ChirpStack adds its own last
  const Kind kind = events.empty() ? Kind::unsaid : kind_named(events.back());
  return {.read = [kind](const JsonNode& message, MessageWriter& out) {
    read_message(message, kind == Kind::unsaid ? kind_by_keys(message) : kind, out);
  }};
}

}  // namespace tablesalt
