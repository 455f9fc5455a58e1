#pragma once

#include <functional>

#include "bench/server/server.h"

namespace tablesalt::bench {

// How to write to tablesalt and query it, which is the same for one server and for a cluster.
class TablesaltApi : public Server {
 public:
  std::string write_target() const override { return "/v1/events"; }
  void check_written(const http::Reply& reply, size_t events) const override;
  std::string query_target(const Query& query) const override;
  void check_answer(const Query& query, std::string_view body,
                    const Answer& expected) const override;
  void check_count(size_t expected, std::string_view field, Time end) const override;

  // Follows the header `Next-Cursor` to the end, and passes on each page's body.
  void read_pages(http::Client& reader, std::string_view target,
                  const std::function<void(std::string_view)>& visit) const;

 protected:
  using Server::Server;
};

}  // namespace tablesalt::bench
