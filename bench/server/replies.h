#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "bench/answer/answer.h"
#include "bench/answer/query.h"

// Reads what the two servers reply with. Every function throws on any other shape.
namespace tablesalt::bench {

struct Tablet {
  size_t events_written;
  size_t runs;
};

Answer read_tablesalt_answer(const Query& query, std::string_view body);
Answer read_ndjson_answer(const Query& query, std::string_view body);
Answer read_csv_answer(const Query& query, std::string_view body);  // Of numbers, with no gaps.
Answer read_sql_answer(std::string_view body);  // Its columns are device, time, field and value.
size_t read_tablesalt_accepted(std::string_view body);
std::string read_tablesalt_token(std::string_view body);
std::vector<Tablet> read_tablesalt_tablets(std::string_view body);

// The sum of the counts in an aggregate.
size_t read_tablesalt_count(std::string_view body);

// The names in either server's list of devices or of fields, as `json`, `ndjson` or `csv`.
std::vector<std::string> read_names(std::string_view format, std::string_view body);

Answer read_peer_answer(const Query& query, std::string_view body);

// The value of an instant query that gives one series.
size_t read_peer_count(std::string_view body);

}  // namespace tablesalt::bench
