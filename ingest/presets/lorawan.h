#pragma once

#include "ingest/shape/message_writer.h"

// What the LoRaWAN network servers have in common.
namespace tablesalt {

struct Uplink {
  const JsonNode& decoded;
  const JsonNode& payload;
  const JsonNode& gateways;
  const JsonNode& frame_count;
  const JsonNode& port;
};

void add_uplink(const Uplink& uplink, MessageWriter& out);

// JSON that is made from protobuf may leave out a number that is 0.
const JsonNode& or_zero(const JsonNode& number);

}  // namespace tablesalt
