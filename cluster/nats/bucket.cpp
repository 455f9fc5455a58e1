#include "cluster/nats/bucket.h"

#include "cluster/nats/library.h"

namespace tablesalt::nats {

Bucket::Bucket(const Connection& connection, const ClusterOptions& options) {
  Owned<kvStore, kvStore_Destroy> store;
  natsStatus status = js_KeyValue(store.out(), connection.jetstream(), options.name.c_str());
  if (status == NATS_NOT_FOUND) {
    kvConfig config;
    kvConfig_Init(&config);
    config.Bucket = options.name.c_str();
    config.Replicas = static_cast<int>(options.stream_copies);
    status = js_CreateKeyValue(store.out(), connection.jetstream(), &config);
  }
  check(status, fmt::format("open the bucket {} (see stream_copies)", options.name));
  store_ = store.share();
}

std::optional<Bucket::Entry> Bucket::get(const std::string& key) const {
  Owned<kvEntry, kvEntry_Destroy> entry;
  const natsStatus status = kvStore_Get(entry.out(), store_.get(), key.c_str());
  if (status == NATS_NOT_FOUND) {
    return std::nullopt;
  }
  check(status, "read the key " + key);
  return Entry{{static_cast<const char*>(kvEntry_Value(entry.get())),
                static_cast<size_t>(kvEntry_ValueLen(entry.get()))},
               kvEntry_Created(entry.get())};
}

void Bucket::put(const std::string& key, std::string_view value) const {
  check(
      kvStore_Put(nullptr, store_.get(), key.c_str(), value.data(), static_cast<int>(value.size())),
      "write the key " + key);
}

std::string Bucket::claim(const std::string& key, std::string_view value) const {
  auto entry = get(key);
  if (!entry && kvStore_Create(nullptr, store_.get(), key.c_str(), value.data(),
                               static_cast<int>(value.size())) == NATS_OK) {
    return std::string(value);
  }
  entry = entry ? entry : get(key);
  if (!entry) {
    throw Error(Code::unavailable, "NATS: cannot claim the key {}", key);
  }
  return entry->value;
}

}  // namespace tablesalt::nats
