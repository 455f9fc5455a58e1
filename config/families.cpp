#include "config/families.h"

#include <algorithm>

#include "config/quantities.h"

namespace tablesalt {
namespace {

constexpr int64_t kMaxVersions = 1'000'000;

[[noreturn]] void refuse(const toml::source_region& place, std::string_view cause) {
  throw Error(Code::bad_config, "{}, line {}: {}", *place.path, place.begin.line, cause);
}

const std::string& text_of(const toml::node& value, std::string_view what) {
  if (!value.is_string() || value.as_string()->get().empty()) {
    refuse(value.source(), fmt::format("{} must be text in quotes, and not empty", what));
  }
  return value.as_string()->get();
}

FieldSet fields_of(const toml::node& value) {
  if (!value.is_array() || value.as_array()->empty()) {
    refuse(value.source(), R"(fields must be a list such as ["rssi", "rxInfo.*"])");
  }
  FieldSet fields = FieldSet::none();
  for (const toml::node& pattern : *value.as_array()) {
    fields.add_pattern(text_of(pattern, "each of fields"));
  }
  return fields;
}

Nanos age_of(const toml::node& value) {
  const std::string& text = text_of(value, R"(max_age, such as "7d",)");
  try {
    return parse_age(text);
  } catch (const Error& error) {
    refuse(value.source(), "max_age: " + error.message());
  }
}

size_t versions_of(const toml::node& value) {
  const int64_t count = value.value_exact<int64_t>().value_or(0);
  if (count < 1 || count > kMaxVersions) {
    refuse(value.source(),
           fmt::format("max_versions must be a whole number from 1 to {}, without quotes",
                       kMaxVersions));
  }
  return count;
}

ColumnFamily family_of(const toml::table& table) {
  ColumnFamily family;
  for (const auto& [key, value] : table) {
    if (key == "name") {
      family.name = text_of(value, "name");
    } else if (key == "fields") {
      family.fields = fields_of(value);
    } else if (key == "max_age") {
      family.max_age = age_of(value);
    } else if (key == "max_versions") {
      family.max_versions = versions_of(value);
    } else {
      refuse(key.source(),
             fmt::format("unknown key {} in a family, which has name, fields, max_age and "
                         "max_versions; other settings go before the first [[family]]",
                         excerpt(key.str())));
    }
  }
  if (family.name.empty() || family.fields.is_none()) {
    refuse(table.source(), "a family needs a name and fields");
  }
  return family;
}

}  // namespace

std::vector<ColumnFamily> read_families(const toml::node& tables) {
  if (!tables.is_array_of_tables()) {
    refuse(tables.source(), "start each family with [[family]], in two pairs of brackets");
  }
  std::vector<ColumnFamily> families;
  for (const toml::node& table : *tables.as_array()) {
    ColumnFamily family = family_of(*table.as_table());
    if (std::ranges::find(families, family.name, &ColumnFamily::name) != families.end()) {
      refuse(table.source(), fmt::format("two families are named {}", excerpt(family.name)));
    }
    families.push_back(std::move(family));
  }
  return families;
}

}  // namespace tablesalt
