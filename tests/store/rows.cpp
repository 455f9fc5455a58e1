#include "tests/store/rows.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <stdexcept>

namespace tablesalt::testing {
namespace {

std::pair<Type, int64_t> shortest(Type type, int64_t bits) {
  for (; is_decimal(type) && type != Type::integer && bits % 10 == 0; bits /= 10) {
    type = static_cast<Type>(scale_of(type) - 1);
  }
  return {type, bits};
}

std::string describe(const Rows& rows, Rows::const_iterator row) {
  if (row == rows.end()) {
    return "the end";
  }
  const auto& [key, cells] = *row;
  std::string text = fmt::format("{} {} {}", excerpt(key.device), key.time, key.seq);
  for (const auto& [name, cell] : cells) {
    text += fmt::format(" {}={}/{}{}", name, cell.bits, scale_of(cell.type), excerpt(cell.text));
  }
  return text;
}

void insist(bool holds, const char* promise) {
  if (!holds) {
    throw std::logic_error(std::string("a batch breaks its contract: ") + promise);
  }
}

}  // namespace

Cell::Cell(const Value& value) : type(value.type), bits(value.bits), text(value.text) {}

bool Cell::operator==(const Cell& other) const {
  return shortest(type, bits) == shortest(other.type, other.bits) && text == other.text;
}

void add(Rows& rows, const Events& events) {
  for (const auto& [key, cells] : events) {
    Cells& row = rows[key];
    if (cells.empty()) {
      row[std::string(kBareMark)] = Value::boolean(true);
    }
    for (const auto& [name, cell] : cells) {
      row[name] = cell;
    }
  }
}

Rows without_marks(Rows rows) {
  for (auto& [key, cells] : rows) {
    cells.erase(std::string(kBareMark));
  }
  return rows;
}

Rows selected(const Rows& rows, const Selection& selection, KeyView from) {
  Rows kept;
  for (const auto& [key, cells] : rows) {
    if (key.view() >= from && selection.devices.contains(key.device) &&
        key.time >= selection.from && key.time < selection.to) {
      std::erase_if(kept.emplace_hint(kept.end(), key, cells)->second,
                    [&](const auto& cell) { return !selection.fields.contains(cell.first); });
    }
  }
  return kept;
}

void erase(Rows& rows, const Selection& selection) {
  for (const auto& [key, cells] : selected(rows, selection)) {
    Cells& row = rows.at(key);
    std::ranges::for_each(cells, [&](const auto& cell) { row.erase(cell.first); });
    if (selection.fields.is_all() || row.empty()) {
      rows.erase(key);
    }
  }
}

void expire(Rows& rows, const Retention& rules, Nanos now) {
  for (auto row = rows.begin(); row != rows.end();) {
    const auto is_older = [&](std::optional<Nanos> age) {
      return age && row->first.time < now - *age;
    };
    std::erase_if(row->second, [&](const auto& cell) {
      const ColumnFamily* const family = rules.family_of(cell.first);
      return is_older(family != nullptr && family->max_age ? family->max_age : rules.max_age);
    });
    row = row->second.empty() ? rows.erase(row) : std::next(row);
  }
}

ColumnFamily family_of(const std::string& pattern, std::optional<Nanos> max_age,
                       std::optional<size_t> max_versions) {
  ColumnFamily family{.name = pattern, .max_age = max_age, .max_versions = max_versions};
  family.fields.add_pattern(pattern);
  return family;
}

Rows last_readings(const Rows& rows) {
  Rows last;
  std::set<std::string_view> seen;
  for (const auto& row : std::views::reverse(rows)) {
    if (last.empty() || last.begin()->first.device != row.first.device) {
      last.try_emplace(row.first);
      seen.clear();
    }
    for (const auto& [name, cell] : row.second) {
      if (name != kBareMark && seen.insert(name).second) {
        last[row.first][name] = cell;
      }
    }
  }
  return last;
}

::testing::AssertionResult same_rows(const Rows& model, const Rows& actual) {
  const Rows expected = without_marks(model);
  const auto [wanted, found] = std::ranges::mismatch(expected, actual);
  if (wanted == expected.end() && found == actual.end()) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure()
         << actual.size() << " rows for " << expected.size() << "; expected "
         << describe(expected, wanted) << " but found " << describe(actual, found);
}

Mutation mutation_of(const Events& events) {
  MutationBuilder builder;
  std::map<std::string_view, uint32_t> numbers;
  for (const auto& [key, cells] : events) {
    for (const auto& [name, cell] : cells) {
      if (!numbers.contains(name)) {
        numbers[name] = builder.add_name(name);
      }
      builder.add_cell(numbers[name], cell.value());
    }
    builder.end_event(key.device, key.time, static_cast<uint32_t>(key.seq));
  }
  return std::move(builder).finish();
}

Batch batch_of(const Rows& rows) {
  Batch batch;
  std::map<std::string_view, Column> columns;
  for (const auto& [key, cells] : rows) {
    for (const auto& [name, cell] : cells) {
      Column& column = columns[name];
      column.rows.push_back(static_cast<Row>(batch.size()));
      column.types.push_back(cell.type);
      column.bits.push_back(cell.type == Type::text ? column.keep_text(cell.text) : cell.bits);
    }
    batch.times.push_back(key.time);
    batch.seqs.push_back(static_cast<uint32_t>(key.seq));
    batch.extend_device(key.device, batch.size());
  }
  for (auto& [name, column] : columns) {
    column.name = name;
    batch.columns.push_back(std::move(column));
  }
  return batch;
}

void append(Rows& rows, const Batch& batch) {
  insist(batch.size() <= kBatchRows, "it has at most kBatchRows");
  std::vector<Cells*> cells;
  for (size_t row = 0, device = 0; row < batch.size(); ++row) {
    device += row == batch.rows_of(device).end ? 1 : 0;
    const KeyView key = batch.key(device, row);
    insist(rows.empty() || rows.rbegin()->first.view() < key, "keys rise");
    RowKey owned{std::string(key.device), key.time, key.seq};
    cells.push_back(&rows.try_emplace(rows.end(), std::move(owned))->second);
  }
  for (size_t i = 0; i < batch.columns.size(); ++i) {
    const Column& column = batch.columns[i];
    insist(i == 0 || batch.columns[i - 1].name < column.name, "names rise");
    insist(column.size() > 0, "no column is empty");
    for (size_t cell = 0; cell < column.size(); ++cell) {
      insist(cell == 0 || column.rows[cell - 1] < column.rows[cell], "a column's rows rise");
      cells.at(column.rows[cell])->emplace(column.name, column.value(cell));
    }
  }
}

Rows drain(Merge merge) {
  Rows rows;
  size_t batches = 0;
  while (const auto batch =
             merge.next(++batches % 3 == 0 ? Merge::Batches::any : Merge::Batches::full)) {
    insist(!batch->empty(), "it has rows");
    append(rows, *batch);
  }
  return rows;
}

Rows scan(const Snapshot& snapshot, const Selection& selection, const ScanOptions& options) {
  Merge merge;
  snapshot.scan(merge, selection, options);
  return drain(std::move(merge));
}

}  // namespace tablesalt::testing
