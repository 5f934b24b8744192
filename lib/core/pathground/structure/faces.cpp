#include "pathground/structure/faces.h"

namespace pathground {

Vec3 normal_of(std::span<const Vec3> face) {
    Vec3 sum;
    for (size_t i = 2; i < face.size(); ++i) sum = sum + cross(face[i - 1] - face[0], face[i] - face[0]);
    return sum;
}

void Faces::add(std::span<const Vec3> face) {
    if (length(normal_of(face)) < 1e-7) return;
    corners.insert(corners.end(), face.begin(), face.end());
    ends.push_back(static_cast<uint32_t>(corners.size()));
}

void Faces::add(const Faces& more) {
    for (size_t i = 0; i < more.size(); ++i) add(more[i]);
}

void add_block(const std::array<Vec3, 4>& top, double bottom, Faces& faces) {
    const auto under = [&](size_t i) { return at_height(plan(top[i % 4]), bottom); };
    faces.add(top);
    faces.add({under(3), under(2), under(1), under(0)});
    for (size_t i = 0; i < 4; ++i) faces.add({top[i], under(i), under(i + 1), top[(i + 1) % 4]});
}

}  // namespace pathground
