#pragma once

#include <map>

#include <ImfPixelType.h>

#include "pathground/core/grid.h"
#include "pathground/system/posix.h"

/// EXR files through OpenEXR itself, for tests.
namespace pathground::test {

void write_exr(const Path& path, const Window& size,
               const std::map<std::string, std::vector<float>>& channels, Imf::PixelType type = Imf::FLOAT);
std::vector<float> read_exr(const Path& path, const char* channel, const Window& size);
std::vector<float> as_floats(const Heights& heights);

}  // namespace pathground::test
