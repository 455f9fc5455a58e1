#pragma once

#include <cstddef>

// The fixed bounds on what users send. The settable ones are in each part's options.
namespace tablesalt {

constexpr size_t KiB = size_t{1} << 10;
constexpr size_t MiB = size_t{1} << 20;

constexpr size_t kMaxDeviceBytes = 255;
constexpr size_t kMaxFieldNameBytes = 255;
constexpr size_t kMaxTextBytes = 64 * KiB;
constexpr size_t kMaxFieldsInEvent = 4096;
constexpr size_t kMaxValuesInMessage = 64 * KiB;  // read by pointers or a preset
constexpr size_t kMaxDepth = 32;
constexpr size_t kMaxFlattenedBytes = 128 * MiB;  // see MutationBuilder::footprint
constexpr size_t kMaxReportedErrors = 100;
constexpr size_t kMaxQuotedBytes = 256;  // of a refused event
constexpr size_t kMaxHeaderBytes = 64 * KiB;
constexpr size_t kMaxLabels = 64;  // of one device
constexpr size_t kMaxLabelNameBytes = 128;
constexpr size_t kMaxLabelValueBytes = 1 * KiB;

}  // namespace tablesalt
