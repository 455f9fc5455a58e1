#include "query/sql/tables/bounds.h"

#include <boost/algorithm/string/case_conv.hpp>

#include <cmath>
#include <functional>
#include <memory>

#include "query/sql/database.h"
#include "query/sql/times.h"
#include "query/sql/values.h"

namespace tablesalt::sql {
namespace {

using namespace std::string_view_literals;

constexpr size_t kMaxFoldedBytes = 64;

// LIKE ignores the case of ASCII letters, so a prefix has more spellings than could be tried. These
// prefixes cover them all: the two likely spellings in full, and any other up to the letter where
// it parts from those. Nearly all of them are empty ranges.
std::vector<std::string> spellings_of(std::string_view given) {
  const std::string lower = boost::to_lower_copy(std::string(given), std::locale::classic());
  const std::string upper = boost::to_upper_copy(lower, std::locale::classic());
  std::vector<std::string> found;
  for (const std::string_view likely : {given, std::string_view(lower)}) {
    found.emplace_back(likely);
    for (size_t i = 0; i < likely.size(); ++i) {
      const char other = likely[i] == lower[i] ? upper[i] : lower[i];
      const std::string parting = std::string(likely.substr(0, i)) + other;
      if (!given.starts_with(parting) && !lower.starts_with(parting)) {
        found.push_back(parting);
      }
    }
  }
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

std::vector<std::string> prefixes_of(Test test, std::string_view pattern) {
  if (test == Test::glob) {
    return {std::string(pattern.substr(0, pattern.find_first_of("*?[\0"sv)))};
  }
  return spellings_of(
      pattern.substr(0, std::min(pattern.find_first_of("%_\0"sv), kMaxFoldedBytes)));
}

// Adds the name that equals a value. Returns false if only SQLite can tell which names do.
bool add_equal(std::vector<std::string>& names, sqlite3_value* value) {
  const int type = sqlite3_value_type(value);
  if (type == SQLITE_TEXT) {
    names.emplace_back(text_of(value));
  }
  return type != SQLITE_INTEGER && type != SQLITE_FLOAT;
}

bool add_members(std::vector<std::string>& names, sqlite3_value* list) {
  sqlite3_value* member = nullptr;
  int status = sqlite3_vtab_in_first(list, &member);
  while (status == SQLITE_OK && add_equal(names, member)) {
    status = sqlite3_vtab_in_next(list, &member);
  }
  return status == SQLITE_DONE;
}

void narrow_range(DeviceSet& set, Test test, std::string bound) {
  if (test == Test::greater || test == Test::at_most) {
    bound += '\0';
  }
  if (test == Test::greater || test == Test::at_least) {
    set.narrow_from(bound);
  } else {
    set.narrow_before(bound);
  }
}

// The integers next to a value, which are the same if it is one.
struct Neighbours {
  __int128 below;
  __int128 above;
};

// As SQLite compares it with an integer column: a blob, or text that is no number, is above all.
Neighbours neighbours_of(sqlite3_value* given) {
  constexpr double kBeyond = 1e19;
  const std::unique_ptr<sqlite3_value, Release> value(sqlite3_value_dup(given));
  if (!value) {
    throw std::bad_alloc();
  }
  const int type = sqlite3_value_numeric_type(value.get());
  if (type == SQLITE_INTEGER) {
    return {sqlite3_value_int64(value.get()), sqlite3_value_int64(value.get())};
  }
  const double number = type == SQLITE_FLOAT
                            ? std::clamp(sqlite3_value_double(value.get()), -kBeyond, kBeyond)
                            : kBeyond;
  return {static_cast<__int128>(std::floor(number)), static_cast<__int128>(std::ceil(number))};
}

void narrow_times(Bounds& bounds, Test test, Neighbours time) {
  if (test != Test::less && test != Test::at_most) {
    bounds.from =
        std::max(bounds.from, saturate(test == Test::greater ? time.below + 1 : time.above));
  }
  if (test != Test::greater && test != Test::at_least) {
    bounds.to = std::min(bounds.to, saturate(test == Test::less ? time.above : time.below + 1));
  }
}

}  // namespace

void Names::narrow(Test test, sqlite3_value* value) {
  if (test == Test::equal || test == Test::in) {
    if (std::vector<std::string> names;
        (test == Test::in ? add_members : add_equal)(names, value)) {
      set.narrow_to(std::move(names));
    }
  } else if (test == Test::digits) {
    set.narrow_to({std::string(text_of(value))});
  } else if (is_null(value)) {
    set.narrow_to({});
  } else if (!is_text(value)) {
    return;
  } else if (test != Test::like && test != Test::glob) {
    narrow_range(set, test, std::string(text_of(value)));
  } else if (prefixes.front().empty()) {
    prefixes = prefixes_of(test, text_of(value));
  }
}

const std::string* Names::only() const {
  return set.list() && set.list()->size() == 1 ? &set.list()->front() : nullptr;
}

Ranges Names::ranges() const {
  if (set.list() != nullptr) {
    return {set};
  }
  Ranges found;
  for (const std::string& prefix : prefixes) {
    found.emplace_back(set).narrow_to_prefix(prefix);
  }
  found.remove_if(std::mem_fn(&DeviceSet::is_empty));
  return found;
}

FieldSet Names::as_fields() const {
  return set.list() != nullptr ? FieldSet::named(*set.list()) : FieldSet::starting_with(prefixes);
}

void Bounds::narrow(Term term, sqlite3_value* value, Nanos now) {
  if (!term.is_on_time() && !is_argument(term.role)) {
    (term.role == Role::device       ? devices
     : term.role == Role::field      ? fields
     : term.role == Role::label_name ? label_names
                                     : label_values)
        .narrow(term.test, value);
  } else if (is_null(value)) {
    to = kDawn;
  } else if (is_argument(term.role)) {
    (term.role == Role::zone ? zone : bucket_size) = text_of(value);
  } else if (term.role == Role::nanos || sqlite3_value_type(value) == SQLITE_BLOB) {
    narrow_times(*this, term.test, neighbours_of(value));
  } else {
    const Nanos time = read_time(text_of(value), now);
    narrow_times(*this, term.test, {time, time});
  }
}

}  // namespace tablesalt::sql
