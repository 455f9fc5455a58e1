#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/json_text.h"
#include "base/time_writer.h"
#include "tests/support/local_store.h"

namespace tablesalt::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;
using Lines = std::vector<std::string>;

// `target` is what follows /v1/events/, such as `ttn?stamp=true`.
WriteOptions options_for(std::string_view target) {
  Parameters parameters = parameters_of(target);
  return WriteOptions::take_from(parameters, {}, kNow, target.substr(0, target.find('?')));
}

Parsed parse(const WriteOptions& options, std::string_view text) {
  Bytes body(text);
  Stamper stamper;
  return parse_json_body(body, options, stamper);
}

// A line for each event, `device time[#seq] field=value…`, and then one for each refusal.
Lines lines_of(const Parsed& parsed) {
  Lines names;
  for (std::string_view rest = parsed.mutation.names(); !rest.empty();) {
    names.emplace_back(rest.substr(1, static_cast<unsigned char>(rest.front())));
    rest.remove_prefix(1 + names.back().size());
  }
  Lines lines;
  parsed.mutation.for_each_event([&](std::string_view device, const EventRecord& record) {
    Bytes line(fmt::format("{} {}", device, format_time(record.time())));
    line.append(record.seq() > 0 ? fmt::format("#{}", record.seq()) : "");
    record.for_each_cell([&](uint32_t field, const Value& value) {
      line.append(fmt::format(" {}=", names[field]));
      append_json(line, value);
    });
    lines.emplace_back(line.view());
  });
  for (const Refusal& refusal : parsed.refusals) {
    lines.push_back(fmt::format("{} {}", refusal.index, name_of(refusal.error.code())));
  }
  return lines;
}

Lines read(std::string_view target, std::string_view body) {
  return lines_of(parse(options_for(target), body));
}

std::string failure_of(std::string_view target, std::string_view body = "") {
  try {
    read(target, body);
    return "none";
  } catch (const Error& error) {
    return error.message();
  }
}

TEST(Pointers, NameTheDeviceTheTimeAndTheFields) {
  EXPECT_THAT(read("?device_path=/meta/ids/1&ts_path=/a~1b~0&fields_path=/data",
                   R"({"data":{"t":1.5,"ts":2,"gps":[3,null,5]},"device":"other","seq":4,)"
                   R"("meta":{"ids":["x",7]},"a/b~":1700000000})"),
              ElementsAre("7 2023-11-14T22:13:20Z#4 t=1.5 ts_=2 gps.0=3 gps.2=5"));
}

TEST(Pointers, WhatTheyPointToIsNoField) {
  EXPECT_THAT(read("?device_path=/m/id", R"({"m":{"id":"a","v":1},"device":"b","ts":1700000000})"),
              ElementsAre(R"(a 2023-11-14T22:13:20Z m.v=1 device_="b")"));
}

TEST(Pointers, AnEventThatLacksTheirDeviceOrTimeIsRefused) {
  EXPECT_THAT(read("?device=d&device_path=/id&ts_path=/at&fields_path=/v",
                   R"([{"at":1700000000},{"id":"a","ts":1700000000},{"id":{},"at":1700000000},)"
                   R"({"id":"a","at":1700000000},{"id":"b","at":1700000000,"v":2}])"),
              ElementsAre("a 2023-11-14T22:13:20Z", "b 2023-11-14T22:13:20Z v=2", "0 bad_device",
                          "1 bad_time", "2 bad_device"));
}

TEST(Pointers, StampKeepsTheTimeAsAField) {
  EXPECT_THAT(read("?device=d&ts_path=/m/up&fields_path=/v&stamp=true", R"({"m":{"up":9},"v":1})"),
              ElementsAre("d 2025-01-01T00:00:00Z v=1 m.up=9"));
}

TEST(Pointers, BadOnesAndUnknownPresetsAreNamed) {
  EXPECT_THAT(failure_of("?ts_path=at"), StartsWith("parameter ts_path"));
  EXPECT_THAT(failure_of("ttn?fields_path=/a~2"), StartsWith("parameter fields_path"));
  EXPECT_THAT(failure_of("tnt"), HasSubstr("chirpstack, senml, telegraf, ttn"));
}

TEST(Pointers, ValuesLimitsAndFramingAreThoseOfThePlainForm) {
  const auto nested = [](size_t levels) {
    return std::string(levels, '[') + "1" + std::string(levels, ']');
  };
  for (const std::string& value : Lines{"21.50",
                                        "-0.0",
                                        "1e999",
                                        "18446744073709551615",
                                        "0.12345678901234567890123",
                                        "NaN",
                                        "-inf",
                                        "null",
                                        "nul",
                                        "01",
                                        "1x",
                                        "true",
                                        R"("\u00e9")",
                                        R"("\x")",
                                        "[1,]",
                                        "{}",
                                        R"({"a":[{"b":1},2]})",
                                        R"(1,"seq":-1)",
                                        R"(1,"time":{})",
                                        nested(31),
                                        nested(32),
                                        fmt::format(R"({{"{:k<254}":1}})", ""),
                                        fmt::format(R"("{:x<65537}")", "")}) {
    const std::string body = fmt::format("{{\"device\":\"a\",\"v\":{} }}\n[7]", value);
    EXPECT_EQ(read("?device_path=/device", body), read("", body)) << excerpt(value);
  }
}

TEST(Pointers, TheUsualKeysGiveWhatNoneNames) {
  EXPECT_THAT(read("?fields_path=/v", R"({"deviceId":1,"Device":"b","time":5,"ts":1.7e9,"v":[8]})"),
              ElementsAre("b 2023-11-14T22:13:20Z 0=8"));
}

TEST(Pointers, AMessageWithTooManyValuesCostsOnlyItself) {
  const std::string junk = fmt::to_string(fmt::join(Lines(kMaxValuesInMessage, "[]"), ","));
  EXPECT_THAT(read("?device=d&fields_path=/v", R"([{"v":1,"junk":[)" + junk + R"(]},{"v":2}])"),
              ElementsAre(EndsWith(" v=2"), "0 event_too_large"));
}

TEST(DevicePrefix, GoesBeforeEveryIdAndCountsTowardsItsLength) {
  EXPECT_THAT(
      read("?device_prefix=acme/&device=d",
           fmt::format(R"({{"device":7}} {{}} {{"device":""}} {{"device":"{:x<251}"}})", "")),
      ElementsAre(StartsWith("acme/7 "), StartsWith("acme/d "), "2 bad_device", "3 bad_device"));
}

TEST(Refusals, QuoteTheirOwnEvent) {
  for (const char* target : {"", "?fields_path=/v"}) {
    const Parsed parsed = parse(options_for(target), "[{\"v\":\"}\"}, {\"device\":1}]\n{oops}x\n");
    ASSERT_EQ(parsed.refusals.size(), 2);
    EXPECT_EQ(parsed.refusals[0].text, R"({"v":"}"})");
    EXPECT_EQ(parsed.refusals[1].text, "{oops}x");
  }
}

std::string ttn_message(std::string_view members) {
  return fmt::format(R"({{"end_device_ids":{{"device_id":"barn","dev_eui":"00AA00BB00CC00DD"}},)"
                     R"("received_at":"2024-05-01T10:00:01Z",{}}})",
                     members);
}

TEST(Ttn, AnUplinkGivesItsReadingsAndTheStrongestGateway) {
  EXPECT_THAT(
      read("ttn", ttn_message(R"("uplink_message":{"f_port":2,"f_cnt":41,"frm_payload":"AQI=",
          "decoded_payload":{"soil":{"wet":31.5},"time":7},"received_at":"2024-05-01T10:00:00.5Z",
          "rx_metadata":[{"rssi":-110,"snr":9},{"channel_rssi":-80,"snr":-2.25},{"snr":12}]})")),
      ElementsAre("barn 2024-05-01T10:00:00.500Z soil.wet=31.5 time=7 lora.rssi=-80 "
                  "lora.snr=-2.25 lora.f_cnt=41 lora.f_port=2"));
}

TEST(Ttn, AnUndecodedUplinkKeepsItsPayloadAndOmittedNumbersAreZero) {
  const std::string message =
      ttn_message(R"("uplink_message":{"frm_payload":"AQI=","rx_metadata":[{"rssi":-90}]})");
  const auto expected = ElementsAre(R"(barn 2024-05-01T10:00:01Z lora.payload="AQI=" )"
                                    "lora.rssi=-90 lora.snr=0 lora.f_cnt=0 lora.f_port=0");
  EXPECT_THAT(read("ttn", message), expected);
  EXPECT_THAT(read("ttn", R"({"result":)" + message + "}"), expected);
}

TEST(Ttn, OtherMessagesStoreNothingButForeignOnesAreRefused) {
  EXPECT_THAT(read("ttn", ttn_message(R"("join_accept":{})") +
                              ttn_message(R"("downlink_sent":{"decoded_payload":{"on":true}})") +
                              R"({"device":"d","temp":1})"),
              ElementsAre("2 bad_event"));
}

TEST(Presets, AProtobufBodyIsToldToChooseJson) {
  EXPECT_THAT(failure_of("ttn", "\n{\n\x04\x62\x61rn\x12\x05"), HasSubstr("choose JSON"));
  EXPECT_THAT(failure_of("chirpstack", "\x08\x01\x12\x03\x61pp"), HasSubstr("choose JSON"));
}

std::string v4_message(std::string_view members) {
  return fmt::format(
      R"({{"time":"2024-05-01T12:00:00+02:00","deviceInfo":{{"devEui":"0a0b0c0d0e0f1011"}},{}}})",
      members);
}

TEST(Chirpstack, ReadsAV4Uplink) {
  EXPECT_THAT(read("chirpstack?event=up",
                   v4_message(R"("fCnt":9,"fPort":1,"data":"AQ==","object":{"temp":20.0},)"
                              R"("rxInfo":[{"rssi":-70,"snr":1},{"rssi":-70,"snr":6.5}])")),
              ElementsAre("0a0b0c0d0e0f1011 2024-05-01T10:00:00Z temp=20 lora.rssi=-70 "
                          "lora.snr=6.5 lora.f_cnt=9 lora.f_port=1"));
}

TEST(Chirpstack, ReadsV3UplinksOfBothMarshalers) {
  EXPECT_THAT(
      read("chirpstack", R"(
{"devEUI":"AAsMDQ4P+/8=","publishedAt":"2024-05-01T10:00:00Z","fCnt":3,"fPort":5,"objectJSON":"{\"door\":\"open\",\"t\":NaN}"}
{"devEUI":"000b0c0d0e0ffbff","fCnt":4,"fPort":5,"object":{"t":1},"rxInfo":[{"rssi":-99,"loRaSNR":-4.2}]}
{"devEUI":"000b0c0d0e0ffbff","fCnt":5,"fPort":5,"data":"AQ==","objectJSON":"{\"t\":1,"})"),
      ElementsAre(
          R"(000b0c0d0e0ffbff 2024-05-01T10:00:00Z door="open" lora.f_cnt=3 lora.f_port=5)",
          "000b0c0d0e0ffbff 2025-01-01T00:00:00Z t=1 lora.rssi=-99 lora.snr=-4.2 lora.f_cnt=4 "
          "lora.f_port=5",
          EndsWith(R"(Z lora.payload="AQ==" lora.f_cnt=5 lora.f_port=5)")));
}

TEST(Chirpstack, AStatusGivesTheBatteryOnlyIfItIsKnown) {
  EXPECT_THAT(read("chirpstack", v4_message(R"("margin":7,"batteryLevel":88.5)") +
                                     v4_message(R"("margin":-3,"externalPowerSource":true)") +
                                     v4_message(R"("batteryLevelUnavailable":true)")),
              ElementsAre(EndsWith("Z lora.margin=7 lora.battery=88.5"),
                          EndsWith("Z lora.margin=-3"), EndsWith("Z lora.margin=0")));
}

TEST(Chirpstack, OtherMessagesStoreNothing) {
  for (const char* members :
       {R"("rxInfo":[{"rssi":-50}],"devAddr":"AQ==")", R"("acknowledged":true,"fCnt":3)",
        R"("error":"codec","fCnt":3)", R"("location":{"latitude":1},"fCnt":3)",
        R"("integrationName":"loracloud","object":{"a":1})", R"("margin":9,"gwCnt":2)"}) {
    EXPECT_THAT(read("chirpstack", fmt::format(R"({{"devEUI":"01",{}}})", members)), IsEmpty())
        << members;
  }
  EXPECT_THAT(read("chirpstack?event=txack", v4_message(R"("fPort":1)")), IsEmpty());
  EXPECT_THAT(read("chirpstack", R"({"temp":1})"), ElementsAre("0 bad_event"));
}

TEST(Chirpstack, PointersOutrankThePreset) {
  EXPECT_THAT(read("chirpstack?ts_path=/_at&device_path=/deviceName&device_prefix=farm/",
                   R"({"devEUI":"01","deviceName":"gate","margin":1,"_at":1700000000000})"),
              ElementsAre(StartsWith("farm/gate 2023-11-14T22:13:20Z lora.margin=1")));
}

constexpr std::string_view kDiskMetric =
    R"({"fields":{"used":5},"name":"disk","tags":{"path":"/a","host":"h1","fs":"ext4"},)"
    R"("timestamp":1700000000})";

TEST(Telegraf, TagsNameTheDeviceAndTheRestNameTheFields) {
  EXPECT_THAT(read("telegraf", kDiskMetric),
              ElementsAre("ext4/h1//a 2023-11-14T22:13:20Z disk.used=5"));
  EXPECT_THAT(read("telegraf?device_tag=host&device_tag=fs", kDiskMetric),
              ElementsAre("h1/ext4 2023-11-14T22:13:20Z disk./a.used=5"));
  EXPECT_THAT(read("telegraf?device_path=/tags/host", kDiskMetric),
              ElementsAre("h1 2023-11-14T22:13:20Z disk.ext4./a.used=5"));
  EXPECT_THAT(read("telegraf?device_tag=site", kDiskMetric), ElementsAre("0 bad_device"));
}

TEST(Telegraf, EachMetricOfABatchStandsAlone) {
  EXPECT_THAT(read("telegraf?device=d", R"({ "metrics": [
      {"fields":{"v":1},"name":"m","tags":{"device":"p","z":"1"},"timestamp":1700000000123},
      {"fields":{},"name":"m","tags":{},"timestamp":1700000000},
      {"fields":{"v":2},"tags":{}}, 7,
      {"fields":{"v":"up"},"name":"m","tags":{},"timestamp":1700000000}]})"),
              ElementsAre("p 2023-11-14T22:13:20.123Z m.1.v=1",
                          R"(d 2023-11-14T22:13:20Z m.v="up")", "2 bad_event", "3 bad_event"));
}

TEST(Telegraf, ABatchMayHoldMoreValuesThanAMessage) {
  const std::string batch =
      fmt::format(R"({{"metrics":[{}]}})", fmt::join(std::vector(10'000, kDiskMetric), ","));
  EXPECT_EQ(parse(options_for("telegraf"), batch).tally.accepted, 10'000);
  EXPECT_THAT(read("telegraf", batch.substr(0, batch.size() - 2)), ElementsAre("0 bad_json"));
}

TEST(Senml, BaseFieldsCarryForwardWithinAPack) {
  EXPECT_THAT(read("senml?device=d", R"([
      {"bn":"urn:dev:a:","bt":1.700000000001e9,"bu":"Cel","bv":20.1,"bs":100},
      {"v":0.2}, {"n":"door","t":-1.5,"vb":false}, {"u":"W","v":1,"s":5}, {"n":"kWh","s":7},
      {"bn":"b/","n":"note","vs":"hi"}, {"n":"raw","vd":"aGk"}]
      [{"n":"x","t":1700000000,"v":1}])"),
              ElementsAre("urn:dev:a 2023-11-14T22:13:20.001Z Cel=20.3 Cel.sum=100",
                          "urn:dev:a 2023-11-14T22:13:18.501Z door=false",
                          "urn:dev:a 2023-11-14T22:13:20.001Z W=21.1 W.sum=105",
                          "urn:dev:a 2023-11-14T22:13:20.001Z kWh=107",
                          R"(b 2023-11-14T22:13:20.001Z note="hi")",
                          R"(b 2023-11-14T22:13:20.001Z raw="aGk")", "d 2023-11-14T22:13:20Z x=1"));
}

TEST(Senml, AMissingNumberIsZeroBesideItsBaseButNoReadingStaysNone) {
  EXPECT_THAT(read("senml", R"([{"bn":"a","bt":1700000000,"bv":20},{"n":"x"},{"n":"y","v":null},
      {"n":"z","v":NaN,"s":3}] [{"bn":"b","bt":1700000000,"bs":7},{"n":"kWh"}])"),
              ElementsAre("a 2023-11-14T22:13:20Z x=20", "a 2023-11-14T22:13:20Z z.sum=3",
                          "b 2023-11-14T22:13:20Z kWh=7"));
}

TEST(Senml, AResolvedPackReadsLikeTheOneThatItCameFrom) {
  const Lines resolved = read("senml", R"([{"n":"urn:dev:a","u":"%RH","t":1.7e9,"v":20},
                                          {"n":"urn:dev:a","u":"lon","t":1.7e9,"v":24.3}])");
  EXPECT_THAT(resolved,
              ElementsAre("urn:dev:a 2023-11-14T22:13:20Z %RH=20", EndsWith(" lon=24.3")));
  EXPECT_EQ(resolved, read("senml", R"([{"bn":"urn:dev:a","bt":1.7e9,"bu":"%RH","v":20},
                                       {"u":"lon","v":24.3}])"));
  EXPECT_THAT(read("senml?device=d", R"([{"n":"urn:dev:a","t":1.7e9,"v":1}])"),
              ElementsAre("d 2023-11-14T22:13:20Z urn:dev:a=1"));
}

TEST(Senml, ANewerVersionOrAnUnknownBaseCostsTheRestOfItsPack) {
  EXPECT_THAT(read("senml?device=d", R"([{"bver":11,"v":1},{"bver":10,"v":2}] [{"bx_":1},{"v":3}]
      [{"bver":5,"v":4,"bx":1}] [{"bver":10,"v":5},{"v":6,"vs":"six"}])"),
              ElementsAre(EndsWith("=4"), EndsWith("=5"), "0 bad_event", "1 bad_event",
                          "2 bad_event", "3 bad_event", "6 bad_value"));
}

TEST(Senml, SmallTimesCountFromOnePresent) {
  EXPECT_THAT(
      read("senml", R"([{"bn":"a","n":"x","v":1},{"n":"y","v":2},{"n":"x","t":-60,"v":3},
                                {"n":"x","t":268435456,"v":4},{"n":"x","t":268435455,"v":5}])"),
      ElementsAre("a 2025-01-01T00:00:00Z x=1", "a 2025-01-01T00:00:00Z y=2",
                  "a 2024-12-31T23:59:00Z x=3", "a 1978-07-04T21:24:16Z x=4", "4 bad_time"));
}

TEST(Senml, ABadRecordCostsOnlyItself) {
  EXPECT_THAT(read("senml", R"([{"n":"x","v":1},{"bn":"a","v":"1"},{"v":1,"t":"now"},
      {"v":1,"new_":1},{"temp":1},{"bv":1e308,"v":1e308},{"v":NaN},{"bv":0,"v":1,"new":1}])"),
              ElementsAre(EndsWith(" value=1"), "0 bad_device", "1 bad_value", "2 bad_time",
                          "3 bad_event", "4 bad_event", "5 bad_value"));
}

TEST(Presets, RequireTimeRefusesWhatWouldGetThePresent) {
  const auto strictly = [](std::string_view target, std::string_view body) {
    WriteOptions options = options_for(target);
    options.require_time = true;
    return lines_of(parse(options, body));
  };
  EXPECT_THAT(strictly("senml", R"([{"bn":"a"},{"v":1,"t":-5},{"v":2,"t":1700000000}])"),
              ElementsAre("a 2023-11-14T22:13:20Z value=2", "1 bad_time"));
  EXPECT_THAT(strictly("chirpstack", R"({"devEUI":"01","margin":1} {"devEUI":"01"})"),
              ElementsAre("0 bad_time"));
  EXPECT_THAT(strictly("?fields_path=/v", R"({"device":"a","v":1})"), ElementsAre("0 bad_time"));
}

}  // namespace
}  // namespace tablesalt::testing
