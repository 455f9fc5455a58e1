#include "store/erase/mask.h"

#include <algorithm>

#include "store/batch/selected_rows.h"
#include "store/batch/transform.h"
#include "store/erase/strikeout.h"

namespace tablesalt {
namespace {

void strike_deleted(Strikeout& out, const Selection& deleted) {
  const std::vector<Range> ranges = selected_rows(out.batch(), deleted);
  if (deleted.fields.is_all()) {
    std::ranges::for_each(ranges, [&](Range rows) { out.strike_rows(rows); });
    return;
  }
  for (size_t column = 0; !ranges.empty() && column < out.batch().columns.size(); ++column) {
    if (deleted.fields.contains(out.batch().columns[column].name)) {
      std::ranges::for_each(ranges, [&](Range rows) { out.strike_cells(column, rows); });
    }
  }
}

void strike_expired(Strikeout& out, const Expiry& expiry) {
  const Batch& batch = out.batch();
  const Nanos first = batch.span().first;
  const auto rows_before = [&](Nanos cutoff) {
    return cutoff > first ? selected_rows(batch, {.to = cutoff}) : std::vector<Range>();
  };
  for (size_t column = 0; column < batch.columns.size(); ++column) {
    for (const Range rows : rows_before(expiry.cutoff(batch.columns[column].name))) {
      out.strike_cells(column, rows);
    }
  }
}

class MaskedSource final : public Source {
 public:
  MaskedSource(std::unique_ptr<Source> source, Mask mask, std::shared_ptr<const Selection> wanted)
      : source_(std::move(source)), mask_(std::move(mask)), wanted_(std::move(wanted)) {}

  std::optional<Batch> read(Key& from) override {
    while (auto batch = source_->read(from)) {
      if (Batch left = mask_.apply(std::move(*batch)); !left.empty()) {
        return with_fields(std::move(left), wanted_->fields);
      }
    }
    return std::nullopt;
  }

 private:
  std::unique_ptr<Source> source_;
  Mask mask_;
  std::shared_ptr<const Selection> wanted_;
};

}  // namespace

Mask Mask::within(size_t tablet, const Selection& selection) const {
  Mask part{.expiry = selection.from < expiry.latest_cutoff() ? expiry : Expiry()};
  std::ranges::copy_if(tombstones, std::back_inserter(part.tombstones), [&](const auto& tombstone) {
    const Selection& deleted = tombstone->selection;
    return tombstone->reaches(tablet) && deleted.from < selection.to &&
           selection.from < deleted.to && deleted.devices.overlaps(selection.devices);
  });
  return part;
}

Mask Mask::over(TimeSpan span, Applied applied) const {
  Mask part{.expiry = expiry.since(applied.expiry, span).empty() ? Expiry() : expiry};
  std::ranges::copy_if(tombstones, std::back_inserter(part.tombstones),
                       [&](const auto& tombstone) { return tombstone->may_hide(span, applied); });
  return part;
}

bool Mask::hides_all(const DeviceSet& devices, TimeSpan span) const {
  return span.last < expiry.earliest_cutoff() ||
         std::ranges::any_of(
             tombstones,
             [&](const auto& tombstone) {
               const Selection& deleted = tombstone->selection;
               return deleted.fields.is_all() && deleted.from <= span.first &&
                      span.last < deleted.to && deleted.devices.includes(devices);
             });
}

bool Mask::tells_fields_apart() const {
  return expiry.earliest_cutoff() != expiry.latest_cutoff() ||
         std::ranges::any_of(tombstones, [](const auto& tombstone) {
           return !tombstone->selection.fields.is_all();
         });
}

Batch Mask::apply(Batch batch) const {
  Strikeout out(std::move(batch));
  for (const auto& tombstone : tombstones) {
    strike_deleted(out, tombstone->selection);
  }
  if (expiry.latest_cutoff() != kDawn) {
    strike_expired(out, expiry);
  }
  return std::move(out).finish();
}

std::unique_ptr<Source> Mask::cover(std::shared_ptr<const Selection> selection,
                                    const Open& open) const {
  if (empty()) {
    return open(std::move(selection));
  }
  auto read = std::make_shared<Selection>(*selection);
  read->from = std::max(read->from, expiry.earliest_cutoff());
  if ((read->fields.is_none() || read->fields.is_all()) && tells_fields_apart()) {
    read->fields = FieldSet::stored();
  }
  return std::make_unique<MaskedSource>(open(std::move(read)), *this, std::move(selection));
}

}  // namespace tablesalt
