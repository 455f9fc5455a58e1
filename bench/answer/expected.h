#pragma once

#include "bench/answer/answer.h"
#include "bench/answer/query.h"

namespace tablesalt::bench {

// The right answer, sorted, worked out from the generator with no server's help.
Answer expected_answer(const Query& query, const History& history);

}  // namespace tablesalt::bench
