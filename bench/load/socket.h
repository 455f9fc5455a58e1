#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "bench/load/descriptor.h"

// Bare loopback sockets, for loads that a whole HTTP client would slow down or not allow.
namespace tablesalt::bench {

// A blocking connection. It closes with a reset, so that thousands leave no ports in TIME_WAIT.
Descriptor connect_to(uint16_t port);

// Sends without waiting. Returns whether the socket took it all.
bool try_send(const Descriptor& socket, std::string_view bytes);

std::string request_head(std::string_view method, std::string_view target, size_t body_bytes);

}  // namespace tablesalt::bench
