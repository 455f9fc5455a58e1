#include "ingest/import/repeated_hour.h"

#include <cstdlib>
#include <utility>

#include "store/encoding.h"

namespace tablesalt {
namespace {

// Past this many devices all are forgotten, and each is learnt again from its next rows.
constexpr size_t kMaxTracks = 800'000;

}  // namespace

void RepeatedHour::follow(std::string_view device, Nanos time) {
  if (!zone_) {
    return;
  }
  if (tracks_.size() == kMaxTracks) {
    tracks_.clear();
  }
  Track& track = tracks_[stable_hash(device)];
  if (track.rows > 0 && time != track.last) {
    track.step = saturate(__int128{time} - track.last);
    track.rows_before = std::exchange(track.rows, 0);
  }
  track.last = time;
  ++track.rows;
}

std::optional<Nanos> RepeatedHour::place(std::string_view device, Nanos clock) const {
  if (!zone_) {
    return std::nullopt;
  }
  const int64_t second = floor_div(clock, kSecond);
  const auto found = zone_->lookup(cctz::civil_second() + second);
  if (found.kind != Zone::civil_lookup::REPEATED) {
    return std::nullopt;
  }
  const Nanos earlier = nanos_of(found.pre) + (clock - second * kSecond);
  const Nanos later = nanos_of(found.post) + (clock - second * kSecond);
  const auto track = tracks_.find(stable_hash(device));
  return track != tracks_.end() && is_later(track->second, earlier, later) ? later : earlier;
}

bool RepeatedHour::is_later(const Track& track, Nanos earlier, Nanos later) {
  if (track.last < earlier || track.last > later) {
    return track.last > later;
  }
  const bool rising = track.step >= 0;
  if (track.last != (rising ? earlier : later)) {
    return rising;
  }
  // The same clock time again. It is the other hour only if the rows are too far apart for another
  // time to come between, and this time has had its usual number of them.
  const bool sparse = track.step == 0 || std::abs(track.step / (later - earlier)) >= 1;
  return (sparse && track.rows >= track.rows_before) == rising;
}

}  // namespace tablesalt
