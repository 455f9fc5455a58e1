#include <cmath>

#include "query/aggregate/statistics.h"

namespace tablesalt {

// Statistics as bytes between the nodes of a cluster, with nothing rounded.
struct StatisticsCodec {
  // Its layout differs between processors, so it goes as an exponent and two doubles.
  static void put(Bytes& out, long double number) {
    int exponent = 0;
    const long double fraction = std::frexp(number, &exponent);
    const auto high = static_cast<double>(fraction);
    put_signed(out, exponent);
    out.put(high);
    out.put(std::isfinite(high) ? static_cast<double>(fraction - high) : 0.0);
  }

  static void take(Decoder& in, long double& number) {
    const auto exponent = static_cast<int>(in.signed_varint());
    const long double high = in.fixed<double>();
    number = std::ldexp(high + in.fixed<double>(), exponent);
  }

  static void put(Bytes& out, const ExactSum& sum) {
    out.put(sum.mantissa_);
    put_varint(out, sum.scale_);
    put(out, sum.rest_);
  }

  static void take(Decoder& in, ExactSum& sum) {
    sum.mantissa_ = in.fixed<__int128>();
    sum.scale_ = static_cast<int>(in.count(kMaxScale));
    take(in, sum.rest_);
  }

  static void put(Bytes& out, const Statistics::Number& number) {
    out.put(number.type);
    put_signed(out, number.bits);
  }

  static void take(Decoder& in, Statistics::Number& number) {
    number = {static_cast<Type>(in.count(static_cast<uint64_t>(Type::text))), in.signed_varint()};
  }

  static void put(Bytes& out, const Statistics::End& end) {
    put_key(out, end.key.view());
    put(out, end.number);
    put_sized(out, end.text);
  }

  static void take(Decoder& in, Statistics::End& end) {
    end.key = take_key(in);
    take(in, end.number);
    end.text = in.sized();
  }

  static void put(Bytes& out, uint64_t count) { put_varint(out, count); }
  static void take(Decoder& in, uint64_t& count) { count = in.varint(); }

  static void put(Bytes& out, const std::vector<double>& values) {
    put_varint(out, values.size());
    std::ranges::for_each(values, [&](double value) { out.put(value); });
  }

  static void take(Decoder& in, std::vector<double>& values) {
    values.resize(in.count(in.rest().size() / sizeof(double)));
    std::ranges::generate(values, [&] { return in.fixed<double>(); });
  }

  // Each calls visit(member…), so that both directions have one list.
  static void basics(auto& of, auto visit) {
    visit(of.count_, of.numbers_, of.sum_, of.min_, of.max_);
  }

  static void details(auto& of, auto visit) {
    visit(of.first, of.last, of.spread.count, of.spread.mean, of.spread.squares, of.increase,
          of.values);
  }
};

void Statistics::encode(Bytes& out) const {
  const auto put_all = [&](const auto&... members) { (StatisticsCodec::put(out, members), ...); };
  StatisticsCodec::basics(*this, put_all);
  out.put(details_ != nullptr);
  if (details_) {
    StatisticsCodec::details(*details_, put_all);
  }
}

Statistics Statistics::decode(Decoder& in) {
  Statistics statistics;
  const auto take_all = [&](auto&... members) { (StatisticsCodec::take(in, members), ...); };
  StatisticsCodec::basics(statistics, take_all);
  if (in.flag()) {
    StatisticsCodec::details(statistics.details(), take_all);
  }
  return statistics;
}

}  // namespace tablesalt
