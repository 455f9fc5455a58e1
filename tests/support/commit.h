#pragma once

#include <future>
#include <memory>
#include <optional>
#include <utility>

#include "store/store.h"

namespace tablesalt::testing {

// The future gives the refusal, if there is one.
inline std::future<std::optional<Error>> start_write(Store& store, Mutation mutation) {
  const auto outcome = std::make_shared<std::promise<std::optional<Error>>>();
  auto future = outcome->get_future();
  store.write(std::move(mutation), [outcome](const Error* error) {
    outcome->set_value(error != nullptr ? std::optional(*error) : std::nullopt);
  });
  return future;
}

// Waits for the answer, and throws a refusal.
inline void commit(Store& store, Mutation mutation) {
  if (const auto error = start_write(store, std::move(mutation)).get()) {
    throw Error(*error);
  }
}

}  // namespace tablesalt::testing
