#pragma once

#include "http/network_thread.h"

namespace tablesalt::http {

// What a connection is waiting for.
enum class Phase { idle, header, body, server, reply, drain };

// How long a connection has waited, and how fast its bytes move, by its network thread's clock.
class Pace {
 public:
  explicit Pace(const NetworkThread& thread) : thread_(thread) {}

  Phase phase() const { return phase_; }
  Clock::duration time_in_phase() const { return thread_.now() - phase_start_; }
  Clock::duration silence() const { return thread_.now() - last_byte_; }

  // Whether the client is too slow to keep memory or a connection that others need.
  bool is_crawling() const { return thread_.now() > last_stride_ + kStrideTime; }

  void enter(Phase phase) {
    phase_ = phase;
    phase_start_ = last_byte_ = last_stride_ = thread_.now();
    stride_bytes_ = 0;
  }

  void note_progress(size_t bytes) {
    last_byte_ = thread_.now();
    stride_bytes_ += bytes;
    if (stride_bytes_ >= kStrideBytes) {
      last_stride_ = last_byte_;
      stride_bytes_ = 0;
    }
  }

 private:
  // A client that does not crawl moves this much in this time.
  static constexpr size_t kStrideBytes = 64 * KiB;
  static constexpr std::chrono::seconds kStrideTime{1};

  const NetworkThread& thread_;
  Phase phase_ = Phase::idle;
  Clock::time_point phase_start_;
  Clock::time_point last_byte_;
  Clock::time_point last_stride_;
  size_t stride_bytes_ = 0;
};

}  // namespace tablesalt::http
