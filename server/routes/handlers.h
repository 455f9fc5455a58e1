#pragma once

#include "server/backend.h"

// The handlers that server/routes.cpp names, by the file that has them. Each is called once the
// caller has been let in, and must not block. It sees to a reply, now or later, unless it throws.
namespace tablesalt {

// write.cpp
void post_events(Backend& backend, http::Exchange& exchange);
void post_preset(Backend& backend, http::Exchange& exchange);

// delete.cpp
void delete_events(Backend& backend, http::Exchange& exchange);

// labels.cpp
void get_labels(Backend& backend, http::Exchange& exchange);
void put_labels(Backend& backend, http::Exchange& exchange);

// label_merge.cpp
void post_labels(Backend& backend, http::Exchange& exchange);

// posted_queries.cpp
void post_sql(Backend& backend, http::Exchange& exchange);
void post_remote_read(Backend& backend, http::Exchange& exchange);

// changes.cpp
void get_changes(Backend& backend, http::Exchange& exchange);

// tokens.cpp
void post_token(Backend& backend, http::Exchange& exchange);
void get_tokens(Backend& backend, http::Exchange& exchange);
void delete_token(Backend& backend, http::Exchange& exchange);

// operating.cpp: about the server itself
void get_health(Backend& backend, http::Exchange& exchange);
void get_readiness(Backend& backend, http::Exchange& exchange);
void get_metrics(Backend& backend, http::Exchange& exchange);
void get_rejects(Backend& backend, http::Exchange& exchange);
void get_tablets(Backend& backend, http::Exchange& exchange);
void post_compact(Backend& backend, http::Exchange& exchange);
void get_backup(Backend& backend, http::Exchange& exchange);

// cluster.cpp: what nodes ask of one another
void post_cluster_call(Backend& backend, http::Exchange& exchange);
void get_cluster_backup(Backend& backend, http::Exchange& exchange);

// files.cpp: those embedded in the program
void get_file(Backend& backend, http::Exchange& exchange);

}  // namespace tablesalt
