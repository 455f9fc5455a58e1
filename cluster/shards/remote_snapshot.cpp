#include "cluster/shards/remote_snapshot.h"

#include <future>

#include "store/run/block.h"

namespace tablesalt {
namespace {

// Fetches a shard's merged rows as blocks. It asks for more each time, since a page may need only
// one, and each call starts the shard's merge anew.
class RemoteSource final : public Source {
 public:
  RemoteSource(ShardLink& link, const Selection& selection, Part part) : link_(link) {
    put_selection(subject_, selection);
    put_part(subject_, part);
  }

  std::optional<Batch> read(Key& from) override {
    if (!next_ || next_->view() != from.view() || (blocks_.done() && more_)) {
      fetch(from);
    }
    if (blocks_.done()) {
      return std::nullopt;
    }
    Batch batch = read_block(blocks_.sized(), {});
    require(!batch.empty(), "a shard sent an empty block");
    next_ = from = batch.last_key().successor();
    return batch;
  }

 private:
  void fetch(const Key& from) {
    constexpr size_t kMaxBytes = 1 * MiB;
    Bytes arguments(subject_.view());
    put_key(arguments, from.view());
    put_varint(arguments, wanted_bytes_);
    reply_ = link_.call(Call::scan, arguments.view());
    blocks_ = Decoder(reply_);
    more_ = blocks_.count(1) == 1;
    next_ = from;
    wanted_bytes_ = std::min(8 * wanted_bytes_, kMaxBytes);
  }

  ShardLink& link_;
  Bytes subject_;
  size_t wanted_bytes_ = 16 * KiB;
  std::string reply_;
  Decoder blocks_{{}};
  bool more_ = false;
  std::optional<Key> next_;  // where those blocks go on from
};

// Always has one call under way, so that the shards work side by side. Destroying it does not wait
// for that call, since a network thread may do so.
class RemoteGroups {
 public:
  RemoteGroups(ThreadPool& callers, std::shared_ptr<ShardLink> link, std::string start)
      : callers_(callers), link_(std::move(link)) {
    ask(Call::start_groups, std::move(start));
  }

  std::optional<Group> next() {
    while (ready_.empty() && reply_.valid()) {
      const std::string reply = reply_.get();
      Decoder in(reply);
      if (in.count(1) == 1) {
        ask(Call::next_groups, {});
      }
      ready_ = take_groups(in);
    }
    if (ready_.empty()) {
      return std::nullopt;
    }
    Group group = std::move(ready_.front());
    ready_.pop_front();
    return group;
  }

 private:
  void ask(Call call, std::string arguments) {
    const auto task = std::make_shared<std::packaged_task<std::string()>>(
        [link = link_, call, arguments = std::move(arguments)]() mutable {
          return std::exchange(link, nullptr)->call(call, arguments);
        });
    reply_ = task->get_future();
    callers_.post([task] { (*task)(); });
  }

  ThreadPool& callers_;
  std::shared_ptr<ShardLink> link_;
  std::deque<Group> ready_;
  std::future<std::string> reply_;
};

}  // namespace

std::unique_ptr<Source> RemoteSnapshot::source(const Selection& selection, Part part) {
  return std::make_unique<RemoteSource>(*link_, selection, part);
}

std::vector<Extent> RemoteSnapshot::extents(const Selection& selection) {
  Bytes arguments;
  put_selection(arguments, selection);
  const std::string reply = link_->call(Call::extents, arguments.view());
  std::vector<Extent> extents;
  for (Decoder in(reply); !in.done();) {
    extents.push_back({take_span(in), in.count(1) == 1});
  }
  return extents;
}

void RemoteSnapshot::detach(const Selection& selection, Part part, bool with_labels) {
  Bytes arguments;
  put_selection(arguments, selection);
  put_part(arguments, part);
  arguments.put(with_labels || aggregates_);  // the aggregate may not have read them yet
  link_->call(Call::detach, arguments.view());
}

GroupSource RemoteSnapshot::groups(const Filter& filter, const AggregateSpec& spec) {
  aggregates_ = true;
  Bytes arguments;
  put_filter(arguments, filter);
  spec.encode(arguments);
  return [groups = std::make_shared<RemoteGroups>(callers_, link_, std::string(arguments.view()))] {
    return groups->next();
  };
}

PageSource RemoteSnapshot::changes(const ReadRequest& request) {
  return [this, filter = request.filter, zone = request.zone](Place from, size_t limit) {
    Bytes arguments;
    put_filter(arguments, filter);
    put_sized(arguments, zone.name());
    put_place(arguments, from);
    put_varint(arguments, limit);
    const std::string reply = link_->call(Call::changes, arguments.view());
    Decoder in(reply);
    return ChangePage{Bytes(in.sized()), in.varint(), take_place(in), in.count(1) == 1};
  };
}

bool RemoteSnapshot::is_void(uint64_t sequence) {
  Bytes arguments;
  put_varint(arguments, sequence);
  return Decoder(link_->call(Call::is_void, arguments.view())).count(1) == 1;
}

}  // namespace tablesalt
