#include "ingest/shape/message_walker.h"

#include "ingest/json_tokens.h"
#include "ingest/shape/json_tree.h"
#include "ingest/shape/message_writer.h"

namespace tablesalt {
namespace {

namespace json = simdjson::ondemand;
using simdjson::error_code;
using simdjson::SUCCESS;

class MessageWalker {
 public:
  MessageWalker(std::string_view text, KeyTable& keys, EventWriter& events)
      : text_(text), events_(events), writer_(keys, events) {}

  error_code walk(json::document& document) {
    if (json::object object; document.get_object().get(object) == SUCCESS) {
      if (is_batch()) {
        return batch(object);
      }
      SIMDJSON_TRY(tree_.read(object));
      write(text_);
      return SUCCESS;
    }
    json::array array;
    SIMDJSON_TRY(document.get_array().get(array));
    return messages(array);
  }

 private:
  std::string_view batch_key() const {
    const auto& preset = writer_.shape().preset;
    return preset ? preset->batch_key : std::string_view();
  }

  bool is_batch() const {
    const std::string_view keys = text_.substr(text_.find('"') + 1);
    return !batch_key().empty() && keys.substr(0, keys.find('"')) == batch_key();
  }

  error_code batch(json::object& object) {
    for (auto member : object) {
      std::string_view key;
      SIMDJSON_TRY(member.unescaped_key().get(key));
      json::value& value = member.value_unsafe().value();
      if (key != batch_key()) {
        SIMDJSON_TRY(tree_.read(value));  // only to check it
      } else if (json::array array; value.get_array().get(array) == SUCCESS) {
        SIMDJSON_TRY(messages(array));
      } else {
        SIMDJSON_TRY(message(value));
      }
    }
    return SUCCESS;
  }

  error_code messages(json::array& array) {
    for (auto element : array) {
      json::value value;
      SIMDJSON_TRY(element.get(value));
      SIMDJSON_TRY(message(value));
    }
    return SUCCESS;
  }

  error_code message(json::value& value) {
    const std::string_view token = trimmed(value.raw_json_token());
    SIMDJSON_TRY(tree_.read(value));
    if (tree_.root().kind != JsonNode::Kind::object) {
      events_.refuse(not_an_object(token));
    }
    write({token.data(), text_.end()});
    return SUCCESS;
  }

  void write(std::string_view source) {
    events_.set_source(source);
    if (tree_.excess()) {
      events_.refuse(*tree_.excess());
    }
    writer_.write(tree_.root());
  }

  std::string_view text_;
  EventWriter& events_;
  MessageWriter writer_;
  JsonTree tree_;
};

}  // namespace

error_code walk_messages(json::document& document, std::string_view text, KeyTable& keys,
                         EventWriter& events) {
  return MessageWalker(text, keys, events).walk(document);
}

}  // namespace tablesalt
