#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace tablesalt {

// One of PromQL's tests of a label, whose value is "" where a series lacks it. Thread-safe.
class Matcher {
 public:
  enum class Kind { equal, not_equal, regex, not_regex };  // numbered as on the wire

  // Texts from `least` to `most`, both inclusive.
  struct Bounds {
    std::string least;
    std::string most;
  };

  // Throws Error(bad_request) for a regex that is malformed or too large.
  Matcher(Kind kind, std::string_view name, std::string_view value);

  // Whether making it compiles a regex, which can take milliseconds.
  static bool needs_compiling(Kind kind, std::string_view value);

  const std::string& name() const { return name_; }

  // A regex must match the whole value.
  bool matches(std::string_view value) const;

  // All the values that match, sorted, or null if they are not a list.
  const std::vector<std::string>* literals() const {
    return negated_ || regex_ ? nullptr : &literals_;
  }

  // What holds every value that a regex matches, if that is known.
  std::optional<Bounds> bounds() const;

 private:
  std::string name_;
  bool negated_;
  std::vector<std::string> literals_;
  std::shared_ptr<const re2::RE2> regex_;  // in place of them
};

}  // namespace tablesalt
