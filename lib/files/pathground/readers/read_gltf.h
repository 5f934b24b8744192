#pragma once

#include <functional>

#include "pathground/readers/obj_statements.h"

namespace pathground {

struct GltfSpace;

/// Reads the triangles of a glTF's or GLB's scene, with a group for each primitive of each node. `load` gives
/// the bytes of a file that it names. The structures and terrain of pathground's own scenes are left out.
Obj parse_gltf(std::string_view file, const Frame& frame, GltfSpace space,
               const std::function<std::string(const std::string&)>& load);

}  // namespace pathground
