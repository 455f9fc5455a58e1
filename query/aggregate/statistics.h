#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "query/aggregate/exact_sum.h"
#include "query/aggregate/spec.h"
#include "store/batch/batch.h"

namespace tablesalt {

// What is known of one field's readings in one bucket of one group. Those of disjoint readings can
// be merged, in any order.
class Statistics {
 public:
  // Adds consecutive cells. If `needs.by_device()`, they are all of the device given.
  void add(const Batch& batch, std::string_view device, const Column& column, Range cells,
           const Needs& needs);

  // Counts a meter's step to `reading`. After a drop, the meter has started again from 0.
  void add_step(const Value& previous, const Value& reading);

  void merge(Statistics&& other);

  // For another node of a cluster.
  void encode(Bytes& out) const;
  static Statistics decode(Decoder& in);

  // Nothing where the function has no value, as for the mean of text. Text lives as long as this.
  std::optional<Value> result(const Function& function);

  bool has_numbers() const { return numbers_ > 0; }
  Value last() const { return details_->last.value(); }
  size_t extra_bytes() const;

 private:
  friend struct StatisticsCodec;

  struct Number {
    Type type = Type::integer;
    int64_t bits = 0;

    Value value() const { return {type, bits}; }
    bool operator<(const Number& other) const;
  };
  struct End {
    Key key;
    Number number;
    std::string text;

    Value value() const { return {number.type, number.bits, text}; }
    bool operator<(const End& other) const;
  };
  struct Spread {
    uint64_t count = 0;
    long double mean = 0;
    long double squares = 0;  // of the distances from the mean

    void merge(const Spread& other);
  };
  // For the rarer functions.
  struct Details {
    End first;
    End last;
    Spread spread;
    ExactSum increase;
    std::vector<double> values;
  };

  Details& details();
  void add_decimals(Type type, std::span<const int64_t> mantissas, const Needs& needs);
  void add_number(const Value& number, const Needs& needs);
  void add_extremes(Number least, Number most);
  void add_ends(End first, End last);
  void add_doubles(const Column& column, Range cells, const Needs& needs);
  double percentile(double fraction);

  uint64_t count_ = 0;
  uint64_t numbers_ = 0;
  ExactSum sum_;
  Number min_;
  Number max_;
  std::unique_ptr<Details> details_;
};

}  // namespace tablesalt
