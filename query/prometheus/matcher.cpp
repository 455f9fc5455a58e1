#include "query/prometheus/matcher.h"

#include <re2/re2.h>

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/limits.h"

namespace tablesalt {
namespace {

constexpr size_t kMaxRegexBytes = 1 * MiB;  // compiled

std::string_view without(std::string_view open, std::string_view close, std::string_view text) {
  if (text.starts_with(open) && text.substr(open.size()).ends_with(close)) {
    return text.substr(open.size(), text.size() - open.size() - close.size());
  }
  return text;
}

// The alternatives of a regex such as `(a|b\.c)`, which is how Grafana sends a choice of values.
std::optional<std::vector<std::string>> alternatives_of(std::string_view regex) {
  constexpr std::string_view kOperators = "\\.+*?()[]{}^$";
  regex = without("(", ")", without("(?:", ")", without("^", "$", regex)));
  std::vector<std::string> literals(1);
  for (size_t i = 0; i < regex.size(); ++i) {
    const bool escapes = regex[i] == '\\' && i + 1 < regex.size() &&
                         std::ispunct(static_cast<unsigned char>(regex[i + 1])) != 0;
    if (escapes) {
      literals.back() += regex[++i];
    } else if (regex[i] == '|') {
      literals.emplace_back();
    } else if (kOperators.find(regex[i]) == std::string_view::npos) {
      literals.back() += regex[i];
    } else {
      return std::nullopt;
    }
  }
  std::ranges::sort(literals);
  return literals;
}

std::shared_ptr<const RE2> compile(std::string_view name, std::string_view pattern) {
  RE2::Options options;
  options.set_log_errors(false);
  options.set_max_mem(kMaxRegexBytes);
  options.set_dot_nl(true);  // as in Prometheus 3
  auto regex = std::make_shared<const RE2>(std::string(pattern), options);
  if (!regex->ok()) {
    throw Error(Code::bad_request, "the regex {} for the label {} cannot be used: {}",
                excerpt(pattern), excerpt(name), excerpt(regex->error()));
  }
  return regex;
}

}  // namespace

Matcher::Matcher(Kind kind, std::string_view name, std::string_view value)
    : name_(name), negated_(kind == Kind::not_equal || kind == Kind::not_regex) {
  if (kind == Kind::equal || kind == Kind::not_equal) {
    literals_.emplace_back(value);
  } else if (auto alternatives = alternatives_of(value)) {
    literals_ = std::move(*alternatives);
  } else {
    regex_ = compile(name, value);
  }
}

bool Matcher::needs_compiling(Kind kind, std::string_view value) {
  return (kind == Kind::regex || kind == Kind::not_regex) && !alternatives_of(value);
}

bool Matcher::matches(std::string_view value) const {
  return negated_ != (regex_ ? RE2::FullMatch({value.data(), value.size()}, *regex_)
                             : std::binary_search(literals_.begin(), literals_.end(), value));
}

std::optional<Matcher::Bounds> Matcher::bounds() const {
  constexpr int kBoundBytes = 64;
  Bounds found;
  if (negated_ || !regex_ || !regex_->PossibleMatchRange(&found.least, &found.most, kBoundBytes)) {
    return std::nullopt;
  }
  return found;
}

}  // namespace tablesalt
