#pragma once

#include <string>
#include <vector>

#include "pathground/core/frame.h"

namespace pathground {

/// The comments that pathground's own meshes start and end with, so that one that is cut short shows it.
inline constexpr std::string_view obj_first_line =
                                      "# Road surfaces from pathground. The last line marks their end.",
                                  obj_last_line = "# End of the road surfaces";

/// A run of faces that share their names.
struct ObjGroup {
    std::string name, object, material;
    std::vector<Triangle> triangles;
};

struct Obj {
    std::vector<Vec3> vertices;  ///< In plan.
    std::vector<ObjGroup> groups{{}};
};

/// Reads vertices, faces and names, and splits the faces into triangles. Errors name the line.
Obj read_obj_statements(std::string_view text, const Frame& frame);

}  // namespace pathground
