#include "query/aggregate/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tablesalt {
namespace {

// Exact, and vectorized: the halves of a batch's numbers cannot overflow.
__int128 sum_of(std::span<const int64_t> numbers) {
  uint64_t low = 0;
  uint64_t high = 0;
  for (const int64_t number : numbers) {
    const uint64_t biased = static_cast<uint64_t>(number) ^ uint64_t { 1 } << 63;
    low += biased & 0xffffffff;
    high += biased >> 32;
  }
  return (__int128{high} << 32) + low - (__int128{numbers.size()} << 63);
}

}  // namespace

bool Statistics::Number::operator<(const Number& other) const {
  return type == other.type && is_decimal(type) ? bits < other.bits
                                                : to_exact(value()) < to_exact(other.value());
}

bool Statistics::End::operator<(const End& other) const {
  return std::tie(key.time, key.device, key.seq) <
         std::tie(other.key.time, other.key.device, other.key.seq);
}

// Chan's formula, which stays accurate where the mean is far larger than the spread.
void Statistics::Spread::merge(const Spread& other) {
  if (other.count == 0) {
    return;
  }
  const long double distance = other.mean - mean;
  const long double share = static_cast<long double>(other.count) / (count + other.count);
  squares += other.squares + distance * distance * share * count;
  mean += distance * share;
  count += other.count;
}

Statistics::Details& Statistics::details() {
  if (!details_) {
    details_ = std::make_unique<Details>();
  }
  return *details_;
}

void Statistics::add(const Batch& batch, std::string_view device, const Column& column, Range cells,
                     const Needs& needs) {
  count_ += cells.size();
  if (const auto type = column.uniform_type(cells); type && is_decimal(*type)) {
    add_decimals(*type, {&column.bits[cells.begin], cells.size()}, needs);
  } else {
    for (size_t cell = cells.begin; cell < cells.end; ++cell) {
      if (const auto number = as_number(column.value(cell))) {
        add_number(*number, needs);
      }
    }
  }
  if (needs.spread || needs.values) {
    add_doubles(column, cells, needs);
  }
  if (needs.ends) {
    const auto end_at = [&](size_t cell) {
      const Row row = column.rows[cell];
      const Value value = as_number(column.value(cell)).value_or(column.value(cell));
      return End{KeyView{device, batch.times[row], batch.seqs[row]},
                 {value.type, value.bits},
                 std::string(value.text)};
    };
    add_ends(end_at(cells.begin), end_at(cells.end - 1));
  }
}

void Statistics::add_decimals(Type type, std::span<const int64_t> mantissas, const Needs& needs) {
  if (needs.sum) {
    sum_.add_decimal(sum_of(mantissas), scale_of(type));
  }
  if (needs.extremes) {
    int64_t least = mantissas.front();
    int64_t most = least;
    for (const int64_t mantissa : mantissas) {
      least = std::min(least, mantissa);
      most = std::max(most, mantissa);
    }
    add_extremes({type, least}, {type, most});
  }
  numbers_ += mantissas.size();
}

void Statistics::add_number(const Value& number, const Needs& needs) {
  if (needs.sum) {
    sum_.add(number);
  }
  if (needs.extremes) {
    add_extremes({number.type, number.bits}, {number.type, number.bits});
  }
  ++numbers_;
}

// Call it before the numbers are counted.
void Statistics::add_extremes(Number least, Number most) {
  min_ = has_numbers() ? std::min(min_, least) : least;
  max_ = has_numbers() ? std::max(max_, most) : most;
}

void Statistics::add_ends(End first, End last) {
  Details& kept = details();
  const bool unset = kept.first.key.device.empty();
  if (unset || first < kept.first) {
    kept.first = std::move(first);
  }
  if (unset || kept.last < last) {
    kept.last = std::move(last);
  }
}

void Statistics::add_doubles(const Column& column, Range cells, const Needs& needs) {
  thread_local std::vector<double> numbers;
  numbers.clear();
  for (size_t cell = cells.begin; cell < cells.end; ++cell) {
    if (is_decimal(column.types[cell])) {
      numbers.push_back(to_double(column.value(cell)));
    } else if (const auto number = as_number(column.value(cell))) {
      numbers.push_back(to_double(*number));
    }
  }
  if (needs.spread && !numbers.empty()) {
    Spread spread{numbers.size()};
    spread.mean = std::accumulate(numbers.begin(), numbers.end(), 0.0L) / numbers.size();
    for (const double number : numbers) {
      spread.squares += (number - spread.mean) * (number - spread.mean);
    }
    details().spread.merge(spread);
  }
  if (needs.values) {
    std::vector<double>& values = details().values;
    values.insert(values.end(), numbers.begin(), numbers.end());
  }
}

void Statistics::add_step(const Value& previous, const Value& reading) {
  ExactSum& increase = details().increase;
  increase.add(reading);
  if (!(Number{reading.type, reading.bits} < Number{previous.type, previous.bits})) {
    increase.add(previous, -1);
  }
}

void Statistics::merge(Statistics&& other) {
  if (other.has_numbers()) {
    add_extremes(other.min_, other.max_);
  }
  count_ += other.count_;
  numbers_ += other.numbers_;
  sum_.add(other.sum_);
  if (const std::unique_ptr<Details> theirs = std::move(other.details_)) {
    add_ends(std::move(theirs->first), std::move(theirs->last));
    details_->spread.merge(theirs->spread);
    details_->increase.add(theirs->increase);
    details_->values.insert(details_->values.end(), theirs->values.begin(), theirs->values.end());
  }
}

std::optional<Value> Statistics::result(const Function& function) {
  using Kind = Function::Kind;
  const auto if_numbers = [&](auto compute) {
    return has_numbers() ? std::optional<Value>(compute()) : std::nullopt;
  };
  switch (function.kind) {
    case Kind::count:
      return Value::decimal(static_cast<int64_t>(count_), 0);
    case Kind::first:
      return details().first.value();
    case Kind::last:
      return last();
    case Kind::sum:
      return if_numbers([&] { return sum_.total(); });
    case Kind::min:
      return if_numbers([&] { return min_.value(); });
    case Kind::max:
      return if_numbers([&] { return max_.value(); });
    case Kind::mean:
      return if_numbers([&] { return Value::real(sum_.divided_by(numbers_)); });
    case Kind::increase:
      return if_numbers([&] { return details().increase.total(); });
    case Kind::percentile:
      return if_numbers([&] { return Value::real(percentile(function.fraction)); });
    case Kind::stddev:
      break;
  }
  if (numbers_ < 2) {
    return std::nullopt;
  }
  return Value::real(static_cast<double>(std::sqrt(details().spread.squares / (numbers_ - 1))));
}

double Statistics::percentile(double fraction) {
  std::vector<double>& values = details().values;
  const double rank = fraction * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<ptrdiff_t>(rank);
  std::ranges::nth_element(values, below);
  const double above =
      below + 1 == values.end() ? *below : *std::min_element(below + 1, values.end());
  return std::lerp(*below, above, rank - std::floor(rank));
}

size_t Statistics::extra_bytes() const {
  return !details_ ? 0
                   : sizeof(Details) + details_->values.capacity() * sizeof(double) +
                         details_->first.text.size() + details_->last.text.size();
}

}  // namespace tablesalt
