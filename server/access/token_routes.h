#pragma once

#include "server/backend.h"

namespace tablesalt {

void post_token(Backend& backend, http::Exchange& exchange);    // POST /v1/tokens
void get_tokens(Backend& backend, http::Exchange& exchange);    // GET /v1/tokens
void delete_token(Backend& backend, http::Exchange& exchange);  // DELETE /v1/tokens/ID

}  // namespace tablesalt
