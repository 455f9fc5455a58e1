#pragma once

#include <cstddef>
#include <thread>
#include <vector>

#include "bench/load/descriptor.h"
#include "bench/server/server.h"

namespace tablesalt::bench {

// Clients that get nowhere, for as long as this object lives.
class Crowd {
 public:
  struct Size {
    size_t idle;     // Connect and say nothing.
    size_t slow;     // Announce a body of 16 MiB, and send one byte of it a second.
    size_t stalled;  // Ask for every event, and read none.
  };

  Crowd(const Server& server, Size size);

  // How many the server has not hung up on.
  size_t connected() const;

 private:
  std::vector<Descriptor> sockets_;
  std::jthread trickle_;
};

// Lets this process, and the servers that it starts from now on, open as many files as allowed.
void raise_open_file_limit();

}  // namespace tablesalt::bench
