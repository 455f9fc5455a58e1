#include "ingest/shape/shape.h"

#include "ingest/presets/presets.h"

namespace tablesalt {

std::shared_ptr<const Shape> Shape::take_from(Parameters& parameters, std::string_view preset) {
  Shape shape{
      .device = parameters.take_as<JsonPointer>("device_path", JsonPointer::parse),
      .time = parameters.take_as<JsonPointer>("ts_path", JsonPointer::parse),
      .fields = parameters.take_as<JsonPointer>("fields_path", JsonPointer::parse),
  };
  if (!preset.empty()) {
    shape.preset = make_preset(preset, parameters);
  } else if (!shape.device && !shape.time && !shape.fields) {
    return nullptr;
  }
  return std::make_shared<const Shape>(std::move(shape));
}

}  // namespace tablesalt
