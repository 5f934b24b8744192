#pragma once

#include "pathground/raster/map_info.h"

namespace pathground {

/// What a bake of `source` becomes when written to `path`. Coarse whole numbers become Float32 and 8-bit PNGs
/// 16-bit, unless `keep_type`. `given` is what the user passed.
MapInfo describe_output(const MapInfo& source, const Path& path, const MapFlags& given, bool keep_type);

/// What `restore` should turn a bake's samples back into: making them finer is undone, and a change of format
/// is not. `source` is the input's format, and `first` its storage before any bake.
Storage original_storage(const MapInfo& output, Format source, const Storage& first);

/// The same map with other samples, which mean what `storage` says.
MapInfo with_storage(MapInfo info, const Storage& storage);

FileFacts describe_diff(const Path& map, const MapInfo& info);

/// A tiled, compressed GeoTIFF or a PNG on a grid, for outputs that are no heightmaps.
FileFacts describe_picture(Format format, const Window& size, SampleType type, std::vector<std::string> bands,
                           const std::optional<Placement>& placement);

}  // namespace pathground
