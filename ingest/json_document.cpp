#include "ingest/json_document.h"

#include <fmt/format.h>
#include <simdjson.h>

#include "ingest/json_tokens.h"
#include "ingest/shape/message_walker.h"

namespace tablesalt {
namespace {

namespace json = simdjson::ondemand;
using simdjson::error_code;
using simdjson::SUCCESS;

static_assert(kJsonPadding >= simdjson::SIMDJSON_PADDING);

// What a thread keeps from one document to the next, and how large that may stay.
constexpr size_t kKeptParserBytes = 4 * MiB;
struct Workspace {
  json::parser parser;
  KeyTable keys;
};

// Walks a document with On-Demand. That checks only the values it is asked for, so each one is
// visited, even in an event that is already refused. Numbers are read from their text: decimals
// stay decimals, and get_double() is wrong for some long ones.
class Walker {
 public:
  Walker(KeyTable& keys, EventWriter& events) : keys_(keys), events_(events) {}

  error_code walk(json::document& document, std::string_view text) {
    if (json::object object; document.get_object().get(object) == SUCCESS) {
      events_.set_source(text);
      return event(object);
    }
    json::array array;
    SIMDJSON_TRY(document.get_array().get(array));
    for (auto element : array) {
      json::value value;
      SIMDJSON_TRY(element.get(value));
      events_.set_source({value.raw_json_token().data(), text.end()});
      if (json::object object; value.get_object().get(object) == SUCCESS) {
        SIMDJSON_TRY(event(object));
        continue;
      }
      events_.refuse(not_an_object(trimmed(value.raw_json_token())));
      SIMDJSON_TRY(visit(value, keys_.ignored(), 1));
      events_.end_event();
    }
    return SUCCESS;
  }

 private:
  error_code event(json::object& object) {
    keys_.trim();
    SIMDJSON_TRY(members(object, keys_.root(), 1));
    events_.end_event();
    return SUCCESS;
  }

  [[gnu::flatten]] error_code members(json::object& object, EventKey& parent, size_t depth) {
    EventKey** expected = &parent.first_member;
    for (auto member : object) {
      SIMDJSON_TRY(member.error());
      json::field& field = member.value_unsafe();
      EventKey* key = *expected;
      if (key == nullptr || !key->is_at(field.key().raw())) [[unlikely]] {
        if (key = keys_.recent(parent, field.key().raw()); key == nullptr) {
          std::string_view name;
          SIMDJSON_TRY(field.unescaped_key().get(name));
          key = &events_.key_of(keys_, parent, name);
        }
        *expected = key;
      }
      expected = &key->follower;
      SIMDJSON_TRY(visit(field.value(), *key, depth));
    }
    return SUCCESS;
  }

  error_code elements(json::array& array, EventKey& parent, size_t depth) {
    size_t index = 0;
    for (auto element : array) {
      json::value value;
      SIMDJSON_TRY(element.get(value));
      const fmt::format_int digits(index++);
      EventKey& key = events_.key_of(keys_, parent, {digits.data(), digits.size()});
      SIMDJSON_TRY(visit(value, key, depth));
    }
    return SUCCESS;
  }

  error_code visit(json::value& value, EventKey& key, size_t depth) {
    const std::string_view token = value.raw_json_token();
    Value number;
    if (const char* end = scan_number(token.data(), number)) {
      if ((end != token.end() && end != trimmed(token).end()) || number.type == Type::real)
          [[unlikely]] {
        return unusual_number(key, number, {token.data(), end}, token);
      }
      events_.add(key, number, {token.data(), end});
      return SUCCESS;
    }
    if (*token.data() != '"') {
      return visit_other(value, key, depth);
    }
    std::string_view text;
    SIMDJSON_TRY(value.get_string().get(text));
    events_.add(key, Value::string(text), text);
    return SUCCESS;
  }

  [[gnu::noinline]] error_code unusual_number(EventKey& key, const Value& number,
                                              std::string_view spelling, std::string_view token) {
    if (spelling.size() != trimmed(token).size()) {
      return simdjson::NUMBER_ERROR;
    }
    events_.check_finite(key, number, spelling);
    events_.add(key, number, spelling);
    return SUCCESS;
  }

  [[gnu::noinline]] error_code visit_other(json::value& value, EventKey& key, size_t depth) {
    const std::string_view word = trimmed(value.raw_json_token());
    if (word == "{" || word == "[") {
      return visit_nested(value, key, depth + 1);
    }
    if (word == "true" || word == "false") {
      events_.add(key, Value::boolean(word == "true"), word);
      return SUCCESS;
    }
    return means_no_reading(word) ? SUCCESS : simdjson::TAPE_ERROR;
  }

  error_code visit_nested(json::value& value, EventKey& key, size_t depth) {
    if (depth > kMaxDepth) {
      events_.refuse(nested_too_deep());
      return SUCCESS;  // On-Demand skips the value without recursion
    }
    events_.add_nested(key);
    if (json::object object; value.get_object().get(object) == SUCCESS) {
      return members(object, key, depth);
    }
    json::array array;
    SIMDJSON_TRY(value.get_array().get(array));
    return elements(array, key, depth);
  }

  KeyTable& keys_;
  EventWriter& events_;
};

std::string_view describe(error_code error) {
  switch (error) {
    case simdjson::UTF8_ERROR:
      return "it is not UTF-8";
    case simdjson::UNCLOSED_STRING:
      return "a string is not closed";
    case simdjson::UNESCAPED_CHARS:
      return "a string has a control character that is not escaped";
    case simdjson::STRING_ERROR:
      return "a string has a bad escape";
    case simdjson::NUMBER_ERROR:
      return "a number is malformed";
    case simdjson::INCOMPLETE_ARRAY_OR_OBJECT:
      return "it is cut off, or a bracket is not closed";
    case simdjson::INCORRECT_TYPE:
      return "it is neither an object nor an array";
    default:
      return "a comma, colon, quote or bracket is missing or out of place, or a value is malformed";
  }
}

std::optional<std::string_view> read_in(Workspace& workspace, std::string_view text,
                                        EventWriter& events) {
  json::document document;
  error_code error = workspace.parser.iterate(text, text.size() + kJsonPadding).get(document);
  if (error == SUCCESS) {
    error = events.options().shape ? walk_messages(document, text, workspace.keys, events)
                                   : Walker(workspace.keys, events).walk(document, text);
  }
  if (error == simdjson::MEMALLOC) {
    throw std::bad_alloc();
  }
  // simdjson also reports a missing value, as in {"a":, as one of the wrong type.
  if (error == simdjson::INCORRECT_TYPE && (text.starts_with('{') || text.starts_with('['))) {
    error = simdjson::TAPE_ERROR;
  }
  if (error != SUCCESS) {
    return describe(error);
  }
  if (document.current_location().error() != simdjson::OUT_OF_BOUNDS) {
    return "text follows its end";
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string_view> read_document(std::string_view json, EventWriter& events) {
  if (json.size() > kKeptParserBytes) {
    Workspace once;  // a parser keeps the memory of its largest document
    return read_in(once, json, events);
  }
  thread_local Workspace kept;
  return read_in(kept, json, events);
}

}  // namespace tablesalt
