#include "query/sql/tables/pushdown.h"

#include <algorithm>
#include <optional>

#include "query/sql/times.h"
#include "query/sql/values.h"

namespace tablesalt::sql {
namespace {

// Guesses. They need only make SQLite put the table that picks devices on the outside of a join.
constexpr double kDevices = 10'000;
constexpr double kRowsToStartScan = 50;

Role role_of(const Table& table, int column) {
  return column < 0 ? Role::none : table.columns[column].role;
}

std::optional<Test> test_of(sqlite3_index_info& info, int index) {
  switch (info.aConstraint[index].op) {
    case SQLITE_INDEX_CONSTRAINT_EQ:
      return sqlite3_vtab_in(&info, index, -1) != 0 ? Test::in : Test::equal;
    case SQLITE_INDEX_CONSTRAINT_LT:
      return Test::less;
    case SQLITE_INDEX_CONSTRAINT_LE:
      return Test::at_most;
    case SQLITE_INDEX_CONSTRAINT_GT:
      return Test::greater;
    case SQLITE_INDEX_CONSTRAINT_GE:
      return Test::at_least;
    case SQLITE_INDEX_CONSTRAINT_LIKE:
      return Test::like;
    case SQLITE_INDEX_CONSTRAINT_GLOB:
      return Test::glob;
    default:
      return std::nullopt;
  }
}

bool scan_can_use(Term term) {
  switch (term.role) {
    case Role::device:
      return true;
    case Role::time:
    case Role::nanos:
      return !term.is_pattern();
    case Role::field:
      return !term.is_range();
    case Role::label_name:
    case Role::label_value:
    case Role::bucket_size:
    case Role::zone:
      return term.test == Test::equal;
    default:
      return false;
  }
}

// A comparison under another collation means something else, like the NOCASE bounds of a LIKE.
std::optional<Term> term_of(const Table& table, sqlite3_index_info& info, int index) {
  const auto& constraint = info.aConstraint[index];
  const auto test = test_of(info, index);
  if (constraint.usable == 0 || !test) {
    return std::nullopt;
  }
  const Role role = role_of(table, constraint.iColumn);
  // For a list of arguments SQLite starts a scan with each.
  const Term term{role, is_argument(role) && *test == Test::in ? Test::equal : *test};
  const char* const collation = term.role == Role::time ? kTimeCollation : "BINARY";
  const bool usable =
      scan_can_use(term) &&
      (term.is_pattern() || sqlite3_stricmp(sqlite3_vtab_collation(&info, index), collation) == 0);
  return usable ? std::optional(term) : std::nullopt;
}

// SQLite turns such a literal into text before it compares it with a name. Until the statement
// runs, 7.0 cannot be told from 7. Nor can CAST(7 AS INTEGER), which turns the name into a number.
bool is_digits(Term term, sqlite3_value* literal, const Execution& execution) {
  return term.test == Test::equal && !term.is_on_time() &&
         sqlite3_value_type(literal) == SQLITE_INTEGER && !execution.may_cast();
}

// Whether SQLite need not test each row again. `literal` is null unless the right-hand side is one.
bool is_exact(Term term, sqlite3_value* literal) {
  return term.is_on_time() || ((term.role == Role::device || term.role == Role::field) &&
                               !term.is_pattern() && literal != nullptr && is_text(literal));
}

Role key_part(Role role) { return role == Role::nanos ? Role::time : role; }

// A name that equals something unknown may have several values: see Names::narrow.
bool leaves_one_value(Term term, sqlite3_value* literal) {
  return term.test == Test::digits ||
         (term.test == Test::equal &&
          (term.is_on_time() || (literal != nullptr && is_text(literal))));
}

// The columns in `settled` have one value, and so no say in the order.
bool comes_in_order(const Table& table, const sqlite3_index_info& info, std::vector<Role> settled) {
  const auto is_settled = [&](Role role) { return std::ranges::count(settled, role) > 0; };
  for (const auto& wanted : std::span(info.aOrderBy, info.nOrderBy)) {
    const Role role = key_part(role_of(table, wanted.iColumn));
    const auto next = std::ranges::find_if_not(table.order, is_settled);
    if (!is_settled(role) && (wanted.desc != 0 || next == table.order.end() || *next != role)) {
      return false;
    }
    settled.push_back(role);
  }
  return true;
}

double share_kept_by(Term term) {
  if (is_argument(term.role)) {
    return 1;
  }
  const bool is_point = term.is_one_value() || term.test == Test::in;
  if (term.role == Role::device) {
    return term.is_one_value() ? 1 / kDevices : is_point ? 10 / kDevices : 0.1;
  }
  return term.is_on_time() && is_point ? 0.001 : term.role == Role::label_value ? 0.01 : 0.25;
}

void estimate(const Table& table, sqlite3_index_info& info, std::span<const Term> terms) {
  double rows = kDevices * table.rows_a_device;
  for (const Term term : terms) {
    rows *= share_kept_by(term);
  }
  info.estimatedRows = static_cast<sqlite3_int64>(rows) + 1;
  info.estimatedCost = rows + kRowsToStartScan;
}

char* spell(std::span<const Term> terms) {
  std::string letters;
  for (const Term term : terms) {
    letters += {static_cast<char>(term.role), static_cast<char>(term.test)};
  }
  char* const copy = sqlite3_mprintf("%s", letters.c_str());
  if (copy == nullptr) {
    throw std::bad_alloc();
  }
  return copy;
}

bool has_buckets(const Table& table) {
  return std::ranges::count(table.columns, Role::bucket_size, &TableColumn::role) > 0;
}

// A bucket size must be given, and so must any other argument that a condition is about.
bool lacks_argument(const Table& table, sqlite3_index_info& info) {
  std::vector<Role> needed = {Role::bucket_size};
  std::vector<Role> given;
  for (int index = 0; index < info.nConstraint; ++index) {
    if (const Role role = role_of(table, info.aConstraint[index].iColumn); is_argument(role)) {
      (term_of(table, info, index) ? given : needed).push_back(role);
    }
  }
  return std::ranges::any_of(needed,
                             [&](Role role) { return std::ranges::count(given, role) == 0; });
}

// All that a scan within those bounds can read. A bucket goes on past the time that names it.
Selection reach_of(const Table& table, const Bounds& bounds) {
  const auto ranges = bounds.devices.ranges();
  return {ranges.size() == 1 ? ranges.front() : bounds.devices.set, bounds.from,
          has_buckets(table) ? kDusk : bounds.to,
          table.part == Part::rows ? bounds.fields.as_fields() : FieldSet::none()};
}

}  // namespace

bool push_down(const Table& table, sqlite3_index_info& info, Execution& execution) {
  if (has_buckets(table) && lacks_argument(table, info)) {
    return false;
  }
  std::vector<Term> terms;
  std::vector<Role> settled;
  Bounds known(execution.visible());
  for (int index = 0; index < info.nConstraint; ++index) {
    auto term = term_of(table, info, index);
    if (!term) {
      continue;
    }
    sqlite3_value* literal = nullptr;
    if (term->test == Test::in) {
      // A list of names is one scan. For a list of times SQLite starts a scan for each.
      sqlite3_vtab_in(&info, index, term->is_on_time() ? 0 : 1);
    } else if (sqlite3_vtab_rhs_value(&info, index, &literal) == SQLITE_OK) {
      known.narrow(*term, literal, execution.now());
      term->test = is_digits(*term, literal, execution) ? Test::digits : term->test;
    }
    if (leaves_one_value(*term, literal)) {
      settled.push_back(key_part(term->role));
    }
    terms.push_back(*term);
    info.aConstraintUsage[index] = {static_cast<int>(terms.size()), is_exact(*term, literal)};
  }
  info.idxNum = static_cast<int>(info.colUsed);
  info.idxStr = spell(terms);
  info.needToFreeIdxStr = 1;
  info.orderByConsumed = comes_in_order(table, info, std::move(settled)) ? 1 : 0;
  estimate(table, info, terms);
  execution.may_read(reach_of(table, known), table.part);
  return true;
}

Bounds bounds_of(const char* terms, std::span<sqlite3_value*> values, const Execution& execution) {
  Bounds bounds(execution.visible());
  for (sqlite3_value* value : values) {
    bounds.narrow({static_cast<Role>(terms[0]), static_cast<Test>(terms[1])}, value,
                  execution.now());
    terms += 2;
  }
  return bounds;
}

}  // namespace tablesalt::sql
