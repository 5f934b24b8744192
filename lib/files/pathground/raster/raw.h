#pragma once

#include "pathground/raster/reader.h"
#include "pathground/raster/writer.h"

/// Headerless samples: 16-bit unsigned, or 32-bit floats.
namespace pathground {

/// The size comes from the options, from Unreal's JSON file beside it, or from its being square. The file's
/// length must agree exactly.
FileFacts raw_facts(const Path& path, const MapOptions& options);

/// Unreal's JSON file of width and height beside a RAW, if there is one.
std::optional<Path> unreal_size_file(const Path& path);

std::shared_ptr<const Reader> open_raw_reader(const Path& path, const FileFacts& file);
std::unique_ptr<Writer> open_raw_writer(const Path& path, const FileFacts& file);

}  // namespace pathground
