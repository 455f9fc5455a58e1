#include "cluster/nats/stream.h"

#include <re2/re2.h>

#include <algorithm>
#include <span>
#include <thread>

#include "cluster/nats/library.h"
#include "store/catalog.h"

namespace tablesalt::nats {
namespace {

using Info = Owned<jsStreamInfo, jsStreamInfo_Destroy>;
using Message = Owned<natsMsg, natsMsg_Destroy>;

// NATS acknowledges far larger messages than it can keep safely.
constexpr size_t kMaxMessageBytes = 8 * MiB;
constexpr size_t kHeaderBytes = 256;

// A follower waits 4 seconds at least before it votes for another leader.
constexpr Nanos kLeaderLease = 3 * kSecond;

// The stream's name, and its one subject.
std::string name_of_stream(const ClusterOptions& options, size_t shard) {
  return fmt::format("{}_{}", options.name, shard);
}

std::string describe(const Stream::Origin& origin) {
  return fmt::format("tablesalt format {} epoch {} base {}", kFormatVersion, origin.epoch,
                     origin.base);
}

Stream::Origin origin_in(const jsStreamConfig& config) {
  static const RE2 pattern(R"(tablesalt format (\d+) epoch (\d+) base (\d+))");
  Stream::Origin origin;
  uint32_t version = 0;
  if (config.Description == nullptr ||
      !RE2::FullMatch(config.Description, pattern, &version, &origin.epoch, &origin.base) ||
      version != kFormatVersion) {
    throw Error(Code::unknown_format, "the NATS stream {} is not a tablesalt stream of format {}",
                config.Name, kFormatVersion);
  }
  return origin;
}

void create(jsCtx* jetstream, const std::string& name, const ClusterOptions& options,
            const Stream::Origin& origin) {
  const std::string description = describe(origin);
  jsStreamConfig config;
  jsStreamConfig_Init(&config);
  config.Name = name.c_str();
  config.Description = description.c_str();
  config.Replicas = static_cast<int64_t>(options.stream_copies);
  config.MaxBytes = static_cast<int64_t>(options.stream_bytes);
  config.Discard = js_DiscardNew;
  config.DenyDelete = true;
  config.AllowDirect = true;
  jsErrCode cause{};
  const natsStatus status = js_AddStream(nullptr, jetstream, &config, nullptr, &cause);
  if (cause != JSStreamNameExistErr) {
    check(status, fmt::format("make the stream {} (see stream_size and stream_copies)", name));
  }
}

Mutation mutation_in(const Message& message, Position position) {
  const std::string_view bytes(natsMsg_GetData(message.get()),
                               natsMsg_GetDataLength(message.get()));
  return reading(fmt::format("position {} of the stream", position),
                 [&] { return Mutation::parse(bytes); });
}

// A leader that is cut off goes on answering for seconds after the others have replaced it.
bool is_surely_led(const jsStreamInfo& info) {
  if (info.Config->Replicas == 1) {
    return true;
  }
  const jsClusterInfo* const cluster = info.Cluster;
  if (cluster == nullptr || cluster->Leader == nullptr || *cluster->Leader == '\0') {
    return false;
  }
  const auto heard = std::ranges::count_if(
      std::span(cluster->Replicas, cluster->ReplicasLen),
      [](const jsPeerInfo* peer) { return peer->Active > 0 && peer->Active < kLeaderLease; });
  return 2 * (heard + 1) > info.Config->Replicas;
}

}  // namespace

Publisher::Publisher(const Connection& connection, const ClusterOptions& options, size_t shard)
    : connection_(connection), subject_(name_of_stream(options, shard)) {}

size_t Publisher::max_bytes() const {
  return std::clamp(connection_.max_payload(), kHeaderBytes, kMaxMessageBytes) - kHeaderBytes;
}

void Publisher::check_size(const Mutation& mutation) const {
  if (mutation.bytes().size() > max_bytes()) {
    throw Error(Code::too_large,
                "the request comes to {} bytes for one shard, and a NATS message may have {}; "
                "nothing was stored, so send it in smaller parts",
                mutation.bytes().size() + kHeaderBytes, max_bytes() + kHeaderBytes);
  }
}

uint64_t Publisher::publish(const Mutation& mutation, Clock::time_point deadline) const {
  // NATS drops a repeated id whatever the content, so it must not come from the content.
  const std::string id = fmt::format("{:x}{:x}", random_epoch(), wall_time());
  jsPubOptions options{.MsgId = id.c_str()};
  const std::string_view bytes = mutation.bytes();
  for (; Clock::now() < deadline; std::this_thread::sleep_for(kRetryPause)) {
    if (!connection_.is_up()) {
      continue;  // the library would keep the message, and send it however late
    }
    Owned<jsPubAck, jsPubAck_Destroy> ack;
    jsErrCode cause{};
    const natsStatus status =
        js_Publish(ack.out(), connection_.jetstream(), subject_.c_str(), bytes.data(),
                   static_cast<int>(bytes.size()), &options, &cause);
    // A retry of a message that was dropped can be acknowledged as a duplicate, with sequence 0.
    if (status == NATS_OK && ack->Sequence > 0) {
      return ack->Sequence;
    }
    if (cause == JSStreamStoreFailedErr) {
      check(status, fmt::format("add to the stream {} until it is trimmed", subject_),
            Code::disk_full);
    }
  }
  throw Error(Code::unavailable,
              "NATS did not confirm the write to the stream {} in time; it may or may not be "
              "stored, so send it again",
              subject_);
}

Stream::Stream(const Connection& connection, const ClusterOptions& options,
               std::optional<Origin> seed)
    : connection_(connection), name_(name_of_stream(options, options.shard.index)) {
  Info info;
  jsErrCode cause{};
  const auto look = [&] {
    return js_GetStreamInfo(info.out(), connection.jetstream(), name_.c_str(), nullptr, &cause);
  };
  natsStatus status = look();
  if (cause == JSStreamNotFoundErr) {
    if (!seed) {
      throw Error(Code::bad_config,
                  "the data folder is a replica, but NATS has no stream {}; if NATS has lost it, "
                  "see `tablesalt detach --help`",
                  name_);
    }
    create(connection.jetstream(), name_, options, *seed);
    status = look();
  }
  check(status, "find the stream " + name_);
  origin_ = origin_in(*info->Config);
}

Stream::State Stream::state() const {
  Info info;
  check(js_GetStreamInfo(info.out(), connection_.jetstream(), name_.c_str(), nullptr, nullptr),
        "reach the stream " + name_);
  if (!is_surely_led(*info.get())) {
    throw Error(Code::unavailable, "NATS: the stream {} has no leader", name_);
  }
  if (origin_in(*info->Config) != origin_) {
    throw Error(Code::unavailable, "NATS: the stream {} has been replaced by another", name_);
  }
  return {.first = origin_.base + std::max<uint64_t>(info->State.FirstSeq, 1),
          .last = origin_.base + info->State.LastSeq,
          .bytes = info->State.Bytes};
}

Stream::Entry Stream::entry_at(Position position) const {
  jsCtx* const jetstream = connection_.jetstream();
  jsDirectGetMsgOptions wanted{.Sequence = position - origin_.base};
  Message message;
  // The leader answers only while there is a meta leader. The other way may ask a silent server.
  natsStatus status =
      js_GetMsg(message.out(), jetstream, name_.c_str(), wanted.Sequence, nullptr, nullptr);
  if (status != NATS_OK) {
    status = js_DirectGetMsg(message.out(), jetstream, name_.c_str(), nullptr, &wanted);
  }
  check(status, "read the stream " + name_);
  return {position, natsMsg_GetTime(message.get()), mutation_in(message, position)};
}

void Stream::remove_before(Position position) const {
  if (position <= origin_.base + 1) {
    return;  // to NATS, a sequence of 0 or 1 means everything
  }
  jsOptions options{};
  options.Stream.Purge.Sequence = position - origin_.base;
  check(js_PurgeStream(connection_.jetstream(), name_.c_str(), &options, nullptr),
        "trim the stream " + name_);
}

StreamReader::StreamReader(const Stream& stream, Position first) : base_(stream.origin().base) {
  jsSubOptions options;
  jsSubOptions_Init(&options);
  options.Stream = stream.name().c_str();
  options.Ordered = true;
  options.Config.DeliverPolicy = js_DeliverByStartSequence;
  options.Config.OptStartSeq = first - base_;
  Owned<natsSubscription, natsSubscription_Destroy> subscription;
  check(js_SubscribeSync(subscription.out(), stream.connection_.jetstream(), options.Stream,
                         nullptr, &options, nullptr),
        "follow the stream " + stream.name());
  subscription_ = subscription.share();
}

std::optional<Stream::Entry> StreamReader::next(std::chrono::milliseconds patience) {
  Message message;
  const natsStatus status =
      natsSubscription_NextMsg(message.out(), subscription_.get(), patience.count());
  if (status == NATS_TIMEOUT) {
    return std::nullopt;
  }
  check(status, "follow the stream");
  Owned<jsMsgMetaData, jsMsgMetaData_Destroy> about;
  check(natsMsg_GetMetaData(about.out(), message.get()), "follow the stream");
  const Position position = base_ + about->Sequence.Stream;
  return Stream::Entry{position, about->Timestamp, mutation_in(message, position)};
}

}  // namespace tablesalt::nats
