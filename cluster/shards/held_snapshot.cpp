#include "cluster/shards/held_snapshot.h"

#include "store/run/block.h"

namespace tablesalt {
namespace {

// A slow export may come back to one shard only after a long time with the others.
constexpr std::chrono::minutes kDetachedLife(30);

constexpr size_t kCellsACall = 8192;

}  // namespace

HeldSnapshot::HeldSnapshot(const Means& means)
    : means_(means),
      snapshot_(means.store.snapshot()),
      context_(means.timeout, means.memory, means.helpers, abandoned_),
      memory_(context_) {
  renew();
}

void HeldSnapshot::renew() {
  expiry_ = Clock::now() + (snapshot_.packed ? kDetachedLife : means_.timeout + kClusterPatience);
  context_.restart_clock();
}

void HeldSnapshot::answer(Call call, Decoder arguments, Bytes& out) {
  const std::lock_guard lock(mutex_);
  renew();
  switch (call) {
    case Call::detach:
      detach(arguments);
      break;
    case Call::scan:
      scan(arguments, out);
      break;
    case Call::extents:
      for (const Extent& extent : snapshot_.extents(take_selection(arguments))) {
        put_span(out, extent.span);
        out.put(extent.has_seqs);
      }
      break;
    case Call::start_groups:
      start_groups(arguments);
      [[fallthrough]];
    case Call::next_groups:
      next_groups(out);
      break;
    case Call::is_void:
      out.put(snapshot_.is_void(means_.base + arguments.varint()));
      break;
    case Call::changes:
      changes(arguments, out);
      break;
    default:
      throw_damaged("the call is unknown");
  }
  renew();
}

void HeldSnapshot::detach(Decoder& in) {
  const Selection selection = take_selection(in);
  const Part part = take_part(in);
  snapshot_ = snapshot_.detached(selection, part, in.count(1) == 1);
  memory_.hold(snapshot_.packed_bytes(), "narrow it, or read it in pages with limit");
}

void HeldSnapshot::scan(Decoder& in, Bytes& out) {
  const Selection selection = take_selection(in);
  const ScanOptions options{.part = take_part(in), .from = take_key(in)};
  const size_t more_at = out.size();
  const size_t enough = more_at + in.count(MiB);
  out.put(true);
  Merge rows;
  snapshot_.scan(rows, selection, options);
  for (Bytes block; out.size() <= enough; block.clear()) {
    context_.check();
    const auto batch = rows.next();
    if (!batch) {
      store_at(out.data() + more_at, false);
      return;
    }
    put_block(block, *batch);
    put_sized(out, block.view());
  }
}

void HeldSnapshot::start_groups(Decoder& in) {
  Filter filter = take_filter(in);
  Aggregate& aggregate = aggregate_.emplace();
  aggregate.spec = AggregateSpec::decode(in);
  Reading& reading = aggregate.reading.emplace(snapshot_, std::move(filter), Part::rows, context_);
  aggregate.spec.prepare(reading);
  aggregate.groups.emplace(reading, aggregate.spec);
}

void HeldSnapshot::next_groups(Bytes& out) {
  require(aggregate_ && aggregate_->groups, "no aggregate is under way");
  std::vector<Group> groups;
  bool more = true;
  for (size_t cells = 0; more && cells < kCellsACall;) {
    auto group = aggregate_->groups->next();
    more = group.has_value();
    cells += more ? groups.emplace_back(std::move(*group)).cells.size() : 0;
  }
  if (more) {
    aggregate_->reading->detach();
    aggregate_->groups->rest();
  } else {
    aggregate_.reset();
  }
  out.put(more);
  put_groups(out, groups);
}

void HeldSnapshot::changes(Decoder& in, Bytes& out) {
  const Filter filter = take_filter(in);
  const Style style{.times = {load_zone(in.sized()).or_throw(), std::nullopt}};
  if (!feed_) {
    snapshot_ = snapshot_.detached({.to = kDawn}, Part::rows, false);  // the feed takes its own
    feed_.emplace(
        means_.history, [&store = means_.store] { return store.snapshot(); }, filter, style,
        std::make_unique<QueryContext>(means_.timeout, means_.memory, means_.helpers, abandoned_));
  }
  const Place from = take_place(in);
  const ChangePage page = feed_->page(from, in.varint());
  put_sized(out, page.text.view());
  put_varint(out, page.changes);
  put_place(out, page.next);
  out.put(page.more);
}

}  // namespace tablesalt
