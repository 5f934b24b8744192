#pragma once

#include "pathground/raster/reader.h"
#include "pathground/raster/writer.h"

/// Headerless samples: 16-bit unsigned, or 32-bit floats.
namespace pathground {

/// The size comes from the options, from Unreal's JSON file beside it, or from its being square. The file's
/// length must agree exactly.
FileFacts raw_facts(const Path& path, const Interpretation& options);

/// Unreal's JSON file of a RAW's width and height: where it lies, what it says if it is one, and its text.
Path size_file_of(const Path& raw);
std::optional<std::array<int, 2>> read_size_file(const Path& path);
std::string size_file_text(const FileFacts& file);

std::shared_ptr<const Reader> open_raw_reader(const Path& path, const FileFacts& file);
std::unique_ptr<Writer> open_raw_writer(const Path& path, const FileFacts& file);

}  // namespace pathground
