#include "base/json_text.h"

#include <fmt/format.h>

#include <cmath>

#include "tests/support/random.h"

namespace tablesalt::testing {
namespace {

using Examples = std::initializer_list<std::pair<std::string, std::string>>;

Value scanned(const std::string& text) {
  Value value;
  EXPECT_EQ(scan_number(text.c_str(), value), text.c_str() + text.size()) << text;
  return value;
}

std::string written(const Value& value) {
  std::vector<char> room(kScalarRoom);
  return {room.data(), write_scalar(room.data(), value.type, value.bits)};
}

std::string json_string(std::string_view text) {
  Bytes out;
  append_json_string(out, text);
  return std::string(out.view());
}

double strtod(const std::string& text) { return std::strtod(text.c_str(), nullptr); }

// Zeros are frequent, because leading and trailing ones take their own paths.
std::string random_digits(Random& random, size_t count) {
  std::string digits(count, '0');
  for (char& digit : digits) {
    digit = static_cast<char>(random.one_in(3) ? '0' : '0' + random.below(10));
  }
  return digits;
}

std::string random_number(Random& random) {
  const size_t most = random.one_in(2) ? 8 : 24;
  std::string text = random.pick({"", "-"});
  text += random.one_in(4) ? "0" : std::to_string(random.between(1, 9));
  text += text.back() == '0' ? "" : random_digits(random, random.below(most));
  text += "." + random_digits(random, 1 + random.below(most));
  return random.one_in(5) ? fmt::format("{}e{}", text, random.between(-340, 280)) : text;
}

TEST(JsonNumber, DecimalReadsBackAsTheDoubleThatStrtodGives) {
  Random random;
  for (int i = 0; i < 200'000; ++i) {
    const std::string text = random_number(random);
    const Value value = scanned(text);
    const auto expected = std::bit_cast<uint64_t>(strtod(text));
    ASSERT_EQ(std::bit_cast<uint64_t>(to_double(value)), expected) << text;
    ASSERT_EQ(std::bit_cast<uint64_t>(strtod(written(value))), expected) << text;
    ASSERT_EQ(to_double(scanned(written(value))), strtod(text)) << text;
  }
}

TEST(JsonNumber, AnyFiniteDoubleSurvivesWritingAndScanning) {
  Random random;
  for (int i = 0; i < 50'000; ++i) {
    if (const auto number = std::bit_cast<double>(random.bits()); std::isfinite(number)) {
      ASSERT_EQ(to_double(scanned(written(Value::real(number)))), number);
    }
  }
}

TEST(JsonNumber, IntegersOf64BitsAreExact) {
  Random random;
  for (int i = 0; i < 50'000; ++i) {
    const uint64_t bits = random.bits() >> random.below(64);
    for (const std::string& text :
         {std::to_string(bits), std::to_string(~std::bit_cast<int64_t>(bits))}) {
      ASSERT_EQ(written(scanned(text)), text);
    }
  }
}

TEST(JsonNumber, ShortestFormIsWritten) {
  for (const auto& [given, expected] : Examples{
           {"21.0", "21"},
           {"21.50", "21.5"},
           {"0.000", "0"},
           {"-0.05", "-0.05"},
           {"-0.0", "-0.0"},
           {"1E2", "100"},
           {"99999999", "99999999"},
           {"100000000.10", "100000000.1"},
           {"0.00000001", "0.00000001"},
           {"0.30000000000000004", "0.30000000000000004"},
           {"-9223372036854775808", "-9223372036854775808"},
           {"18446744073709551615", "18446744073709551615"},
           {"18446744073709551616", "1.8446744073709552e+19"},
           {"1e-999", "0"},
           {"1e999", "null"},
       }) {
    EXPECT_EQ(written(scanned(given)), expected);
  }
}

TEST(JsonNumber, WhatJsonForbidsIsNotScanned) {
  for (const char* text : {"", "-", "+1", "01", "-01", ".5", "1.", "1.e3", "1e", "1e+", "NaN"}) {
    Value value;
    EXPECT_EQ(scan_number(text, value), nullptr) << text;
  }
}

TEST(JsonNumber, TextCountsAsANumberOnlyIfItIsWhollyOne) {
  for (const auto& [text, number] : Examples{{"21.5", "21.5"},
                                             {"+7", "7"},
                                             {"007", "7"},
                                             {"-1e3", "-1000"},
                                             {"9007199254740993", "9007199254740993"}}) {
    EXPECT_EQ(written(as_number(Value::string(text)).value()), number);
  }
  for (const char* text : {"", " 1", "1 ", "21.5C", "1,5", "0x10", "+-1", "nan", "inf", "1e999"}) {
    EXPECT_FALSE(as_number(Value::string(text))) << text;
  }
}

TEST(JsonString, QuotesBackslashesAndControlCharactersAreEscaped) {
  EXPECT_EQ(json_string(""), R"("")");
  EXPECT_EQ(json_string("a\"b\\c/\n\r\t"), R"("a\"b\\c/\n\r\t")");
  EXPECT_EQ(json_string({"\0\x08\x1f ", 4}), R"("\u0000\u0008\u001f ")");
}

TEST(JsonString, EachByteIsWrittenAlikeAtAnyPlaceInALongText) {
  for (int byte = 0; byte < 256; ++byte) {
    const std::string one(1, static_cast<char>(byte));
    const std::string alone = json_string(one);
    for (size_t place = 0; place < 20; ++place) {
      const auto amid = [&](const std::string& text) {
        return std::string(20, 'a').insert(place, text);
      };
      ASSERT_EQ(json_string(amid(one)), '"' + amid(alone.substr(1, alone.size() - 2)) + '"');
    }
  }
}

TEST(JsonString, Utf8IsKeptAndEachOtherByteIsReplaced) {
  EXPECT_EQ(json_string("é水🌡"), R"("é水🌡")");
  EXPECT_EQ(json_string("caf\xe9!"), "\"caf\uFFFD!\"");
  EXPECT_EQ(json_string("\xc0\xaf"), "\"\uFFFD\uFFFD\"");            // too long a form
  EXPECT_EQ(json_string("\xed\xa0\x80"), "\"\uFFFD\uFFFD\uFFFD\"");  // a surrogate
  EXPECT_EQ(json_string("\xe6\xb0"), "\"\uFFFD\uFFFD\"");            // cut off
}

}  // namespace
}  // namespace tablesalt::testing
