#include "http/port.h"

#include <unistd.h>

#include "base/error.h"
#include "http/asio_types.h"

namespace tablesalt::http {

Port::Port(const std::string& host, uint16_t number) {
  try {
    asio::io_context context;
    asio::ip::tcp::acceptor acceptor(context, {asio::ip::make_address(host), number});
    number_ = acceptor.local_endpoint().port();
    is_v6_ = acceptor.local_endpoint().address().is_v6();
    descriptor_ = acceptor.release();
  } catch (const boost::system::system_error& error) {
    throw Error(Code::io_error, "cannot listen on {} port {}: {}", host, number,
                error.code().message());
  }
}

Port::~Port() { ::close(descriptor_); }

int Port::duplicate() const {
  const int copy = ::dup(descriptor_);
  if (copy < 0) {
    throw Error(Code::io_error, "cannot listen on port {}: {}", number_,
                std::generic_category().message(errno));
  }
  return copy;
}

}  // namespace tablesalt::http
