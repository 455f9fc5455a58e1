#include "ingest/presets/lorawan.h"

#include <utility>

namespace tablesalt {
namespace {

const JsonNode& rssi_of(const JsonNode& gateway) {
  return gateway["rssi"].or_else(gateway["channel_rssi"]);
}

const JsonNode& snr_of(const JsonNode& gateway) {
  return or_zero(gateway["snr"].or_else(gateway["loRaSNR"]));
}

// Gateways come in no useful order.
const JsonNode& strongest(const JsonNode& gateways) {
  const JsonNode* best = &JsonNode::none();
  std::pair<double, double> best_signal;
  for (const JsonNode& gateway : gateways) {
    const JsonNode& rssi = rssi_of(gateway);
    const JsonNode& snr = snr_of(gateway);
    if (!rssi.is_number() || !snr.is_number()) {
      continue;
    }
    if (const std::pair signal(to_double(rssi.value), to_double(snr.value));
        !*best || signal > best_signal) {
      best = &gateway;
      best_signal = signal;
    }
  }
  return *best;
}

}  // namespace

void add_uplink(const Uplink& uplink, MessageWriter& out) {
  out.add_members(out.fields_or(uplink.decoded));
  if (!out.has_readings() && !uplink.payload.spelling.empty()) {
    out.add("lora.payload", uplink.payload);
  }
  if (const JsonNode& gateway = strongest(uplink.gateways)) {
    out.add("lora.rssi", rssi_of(gateway));
    out.add("lora.snr", snr_of(gateway));
  }
  out.add("lora.f_cnt", or_zero(uplink.frame_count));
  out.add("lora.f_port", or_zero(uplink.port));
}

const JsonNode& or_zero(const JsonNode& number) {
  static const JsonNode kZero = JsonNode::of(Value::decimal(0, 0));
  return number.or_else(kZero);
}

}  // namespace tablesalt
