#pragma once

#include <sqlite3.h>

#include <list>
#include <string>
#include <vector>

#include "store/selection.h"

namespace tablesalt::sql {

// What a column is to a scan. The letters show in EXPLAIN QUERY PLAN.
enum class Role : char {
  none = '-',
  device = 'd',
  time = 't',   // as text
  nanos = 'n',  // the same time, as an integer
  seq = 's',
  field = 'f',
  label_name = 'l',
  label_value = 'v',
  bucket_size = 'b',  // the arguments of a table that is called like a function
  zone = 'z',
};

constexpr bool is_argument(Role role) { return role == Role::bucket_size || role == Role::zone; }

enum class Test : char {
  equal = '=',
  digits = '#',  // of a name: equal to a whole number that is written in the statement
  in = 'I',
  less = '<',
  at_most = '[',
  greater = '>',
  at_least = ']',
  like = 'L',
  glob = 'G',
};

// A condition on a column that a scan takes over, without its right-hand side.
struct Term {
  Role role;
  Test test;

  bool is_on_time() const { return role == Role::time || role == Role::nanos; }
  bool is_pattern() const { return test == Test::like || test == Test::glob; }
  bool is_one_value() const { return test == Test::equal || test == Test::digits; }
  bool is_range() const { return !is_pattern() && !is_one_value() && test != Test::in; }
};

// Sets of devices that follow one another.
using Ranges = std::list<DeviceSet>;

// The texts that a column may have, or a few more.
struct Names {
  DeviceSet set;
  std::vector<std::string> prefixes{""};  // each has one of these; sorted, and none starts another

  // Equality with a number narrows nothing, unless the test is `digits`: one from a CAST or a
  // numeric column equals each of its spellings, such as `5`, `05` and `5.0`.
  void narrow(Test test, sqlite3_value* value);

  // The one text, if there is just one.
  const std::string* only() const;

  Ranges ranges() const;
  FieldSet as_fields() const;
};

// The rows that a table is asked for. Times are exact, and so are comparisons of names with text;
// for any other term these may be more rows than meet it.
struct Bounds {
  explicit Bounds(DeviceSet visible) : devices{std::move(visible)} {}

  // Throws Error(bad_time).
  void narrow(Term term, sqlite3_value* value, Nanos now);

  Names devices;
  Names fields;
  Names label_names;
  Names label_values;
  Nanos from = kDawn;
  Nanos to = kDusk;
  std::string bucket_size;
  std::string zone = "UTC";
  int columns_used = 0;  // a bit for each
};

}  // namespace tablesalt::sql
