#pragma once

#include <string_view>

#include "server/options.h"

// Each throws Error(bad_config).
namespace tablesalt {

std::vector<std::string> parse_nats_urls(std::string_view text);
std::string parse_cluster_word(std::string_view text);
std::string parse_advertised_url(std::string_view text);

// That the settings of a cluster fit one another and the rest.
void check_cluster(const ServiceOptions& service);

}  // namespace tablesalt
