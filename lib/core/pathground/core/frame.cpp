#include "pathground/core/frame.h"

#include <fmt/format.h>

namespace pathground {

std::string describe_place(const Frame& frame, Vec2 p) {
    const Vec2 user = plan_to_user(frame, p);
    return fmt::format("({0:.{2}f}, {1:.{2}f})", user.x, user.y, frame.in_degrees ? 7 : 2);
}

}  // namespace pathground
