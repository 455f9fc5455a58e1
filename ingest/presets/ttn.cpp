#include "ingest/presets/lorawan.h"
#include "ingest/presets/presets.h"

namespace tablesalt {
namespace {

void read_message(const JsonNode& sent, MessageWriter& out) {
  const JsonNode& message = sent["result"].or_else(sent);  // as the Storage Integration wraps it
  const JsonNode& ids = message["end_device_ids"];
  const JsonNode& uplink = message["uplink_message"];
  if (uplink) {
    add_uplink({.decoded = uplink["decoded_payload"],
                .payload = uplink["frm_payload"],
                .gateways = uplink["rx_metadata"],
                .frame_count = uplink["f_cnt"],
                .port = uplink["f_port"]},
               out);
  } else if (!ids) {
    out.refuse(Error(Code::bad_event,
                     "it is not a message of The Things Stack: it has no end_device_ids"));
  }
  out.end(ids["device_id"], uplink["received_at"].or_else(message["received_at"]));
}

}  // namespace

Preset ttn_preset(Parameters& /*parameters*/) { return {.read = read_message}; }

}  // namespace tablesalt
