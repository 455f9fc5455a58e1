#include "bench/workload/senders.h"

#include <fmt/core.h>

#include <array>
#include <utility>
#include <vector>

#include "bench/workload/encoding.h"

namespace tablesalt::bench {
namespace {

// What the LoRaWAN messages below say of the radio.
constexpr auto kRadio = std::to_array<Reading>({{"lora.rssi", Decimal{-71, 0}},
                                                {"lora.snr", Decimal{95, 1}},
                                                {"lora.f_cnt", Decimal{412, 0}},
                                                {"lora.f_port", Decimal{2, 0}}});

std::string ttn(const Event& event) {
  return fmt::format(
      R"({{"end_device_ids":{{"device_id":"{0}","application_ids":{{"application_id":"fleet"}},)"
      R"("dev_eui":"70B3D57ED0000001","dev_addr":"260B0001"}},"received_at":"{1}",)"
      R"("uplink_message":{{"f_port":2,"f_cnt":412,"frm_payload":"CGYBwgPtAlgAeAj8D6C6UA==",)"
      R"("decoded_payload":{2},"rx_metadata":[)"
      R"({{"gateway_ids":{{"gateway_id":"roof"}},"rssi":-98,"channel_rssi":-98,"snr":2.25}},)"
      R"({{"gateway_ids":{{"gateway_id":"yard"}},"rssi":-71,"channel_rssi":-71,"snr":9.5}}],)"
      R"("settings":{{"data_rate":{{"lora":{{"bandwidth":125000,"spreading_factor":7}}}},)"
      R"("frequency":"868100000"}},"received_at":"{1}","consumed_airtime":"0.071936s"}}}})",
      event.device, rfc3339(event.time), json_object(event.readings));
}

std::string chirpstack(const Event& event) {
  return fmt::format(
      R"({{"time":"{1}","deviceInfo":{{"tenantName":"plant","applicationName":"fleet",)"
      R"("deviceProfileName":"sensor","devEui":"{0}"}},"devAddr":"260b0001","adr":true,"dr":5,)"
      R"("fCnt":412,"fPort":2,"data":"CGYBwgPtAlgAeAj8D6C6UA==","object":{2},"rxInfo":[)"
      R"({{"gatewayId":"0016c001f1500001","uplinkId":4217,"rssi":-98,"snr":2.25}},)"
      R"({{"gatewayId":"0016c001f1500002","uplinkId":9630,"rssi":-71,"snr":9.5}}],)"
      R"("txInfo":{{"frequency":868100000,"modulation":{{"lora":{{"bandwidth":125000,)"
      R"("spreadingFactor":7,"codeRate":"CR_4_5"}}}}}}}})",
      event.device, rfc3339(event.time), json_object(event.readings));
}

std::string telegraf(const Event& event) {
  return fmt::format(R"({{"fields":{},"name":"m","tags":{{"device":"{}"}},"timestamp":{}}})",
                     json_object(event.readings), event.device, unix_ms(event.time));
}

std::string senml(const Event& event) {
  std::vector<Reading> record = {{"bn", event.device}, {"bt", Decimal{unix_ms(event.time), 3}}};
  std::string pack = "[";
  for (const Reading& reading : event.readings) {
    record.insert(record.end(), {{"n", reading.field}, {"v", reading.value}});
    pack += json_object(std::exchange(record, {})) + ',';
  }
  pack.back() = ']';
  return pack;
}

std::string envelope(const Event& event) {
  return fmt::format(R"({{"meta":{{"id":"{}","at":{}}},"data":{}}})", event.device,
                     unix_ms(event.time), json_object(event.readings));
}

constexpr auto kSenders = std::to_array<Sender>({
    {.name = "preset ttn", .suffix = "/ttn", .message = ttn, .added_readings = kRadio},
    {.name = "preset chirpstack",
     .suffix = "/chirpstack?event=up",
     .message = chirpstack,
     .added_readings = kRadio},
    {.name = "preset telegraf", .suffix = "/telegraf", .message = telegraf, .field_prefix = "m."},
    {.name = "preset senml", .suffix = "/senml", .message = senml, .splits_events = true},
    {.name = "pointers",
     .suffix = "?device_path=/meta/id&ts_path=/meta/at&fields_path=/data",
     .message = envelope},
});

}  // namespace

History Sender::as_stored(History sent) const {
  return [this, sent = std::move(sent)](const DeviceFilter& chosen, const EventVisitor& visit) {
    sent(chosen, [&](Event event) {
      std::vector<std::string> names(event.readings.size(), std::string(field_prefix));
      for (size_t i = 0; i < names.size(); ++i) {
        event.readings[i].field = names[i].append(event.readings[i].field);
      }
      event.readings.insert(event.readings.end(), added_readings.begin(), added_readings.end());
      visit(event);
    });
  };
}

std::span<const Sender> senders() { return kSenders; }

}  // namespace tablesalt::bench
