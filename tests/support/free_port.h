#pragma once

#include <cstdint>

namespace tablesalt::testing {

// A loopback port for a program that must be told its port before it starts. It lies below those
// that the kernel hands out, and no other call gives it while this process lives.
uint16_t free_port();

}  // namespace tablesalt::testing
