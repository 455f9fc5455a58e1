#include "cluster/nats/library.h"

namespace tablesalt::nats {

void check(natsStatus status, std::string_view action, Code code) {
  if (status == NATS_OK) {
    return;
  }
  if (status == NATS_INSUFFICIENT_BUFFER) {  // we give it none to fill while it reconnects
    throw Error(code, "NATS: cannot {}: no server is connected", action);
  }
  natsStatus last = NATS_OK;
  const char* const detail = nats_GetLastError(&last);
  std::string_view cause = last == status && detail != nullptr ? detail : "";
  if (const size_t place = cause.find("): "); cause.starts_with('(') && place != cause.npos) {
    cause.remove_prefix(place + 3);  // the library's source file and line
  }
  throw Error(code, "NATS: cannot {}: {}", action,
              cause.empty() ? natsStatus_GetText(status) : cause);
}

}  // namespace tablesalt::nats
