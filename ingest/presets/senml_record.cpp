#include "ingest/presets/senml_record.h"

#include <algorithm>

namespace tablesalt {
namespace {

constexpr int kVersion = 10;

Error not_understood(std::string_view label) {
  return {Code::bad_event, "the label {} must be understood, and is unknown here", excerpt(label)};
}

}  // namespace

SenmlRecord::SenmlRecord(const JsonNode& record) : is_empty_(record.size == 1) {
  for (const JsonNode& member : record) {
    const size_t label = std::ranges::find(kLabels, member.key) - kLabels.begin();
    if (label < kLabels.size() && values_[label] == nullptr) {
      values_[label] = &member;
    } else if (member.key.ends_with('_')) {
      unknown_ = unknown_.empty() ? member.key : unknown_;
      if (unknown_base_.empty() && member.key.starts_with('b')) {
        unknown_base_ = member.key;
      }
    }
  }
}

std::optional<Error> SenmlRecord::fault() const {
  if (!unknown_.empty()) {
    return not_understood(unknown_);
  }
  if (!is_empty_ && !is_measurement() && count(bn, bt, bu, bv, bs, bver) == 0) {
    return Error(Code::bad_event, "it is not a SenML record: it has no label such as n or v");
  }
  if (count(v, vs, vb, vd) > 1) {
    return Error(Code::bad_value, "a record may have only one of v, vs, vb and vd");
  }
  return std::nullopt;
}

std::optional<Error> SenmlRecord::fault_of_bases() const {
  const JsonNode& version = (*this)[bver];
  if (version && (!version.is_number() || to_double(version.value) > kVersion)) {
    return Error(Code::bad_event, "the pack's bver is {}, and only SenML up to {} is understood",
                 excerpt(version.spelling), kVersion);
  }
  if (!unknown_base_.empty()) {
    return not_understood(unknown_base_);
  }
  return std::nullopt;
}

}  // namespace tablesalt
