#include "ingest/write_options.h"

#include "ingest/device_id.h"
#include "ingest/shape/shape.h"

namespace tablesalt {

WriteOptions WriteOptions::take_from(Parameters& parameters, const IngestOptions& settings,
                                     Nanos now, std::string_view preset) {
  const auto zone = parameters.take_as<Zone>("tz", load_zone);
  return {
      .device = parameters.take_as<std::string>("device", parse_device).value_or(""),
      .device_prefix = parameters.take_as<std::string>("device_prefix", parse_device).value_or(""),
      .shape = Shape::take_from(parameters, preset),
      .time = {now, zone ? zone : settings.default_zone,
               parameters.take_as<Nanos>("precision", parse_time_unit)},
      .max_future = settings.max_future,
      .atomic = parameters.take_flag("atomic"),
      .stamp = parameters.take_flag("stamp"),
  };
}

}  // namespace tablesalt
