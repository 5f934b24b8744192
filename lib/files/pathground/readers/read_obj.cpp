#include "pathground/readers/read_obj.h"

#include <unordered_map>

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"
#include "pathground/readers/obj_statements.h"
#include "pathground/system/files.h"
#include "pathground/system/posix.h"

namespace pathground {
namespace {

/// For each vertex, the lowest one within the same tenth of a millimetre.
std::vector<uint32_t> weld(const std::vector<Vec3>& vertices) {
    std::vector<std::pair<Vec3, uint32_t>> keyed;
    for (const Vec3& p : vertices)
        keyed.push_back({{std::round(p.x * 1e4), std::round(p.y * 1e4), std::round(p.z * 1e4)},
                         static_cast<uint32_t>(keyed.size())});
    std::sort(keyed.begin(), keyed.end(), [&](const auto& a, const auto& b) {
        return std::tie(a.first, vertices[a.second].z, a.second) <
               std::tie(b.first, vertices[b.second].z, b.second);
    });
    std::vector<uint32_t> welded(vertices.size());
    for (size_t i = 0, first = 0; i < keyed.size(); ++i) {
        if (keyed[i].first != keyed[first].first) first = i;
        welded[keyed[i].second] = keyed[first].second;
    }
    return welded;
}

bool is_wall(Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 normal = cross(b - a, c - a);
    return std::abs(normal.z) <= std::cos(radians(limits::bank)) * length(normal);
}

bool is_chosen(const ObjGroup& group, std::string_view patterns) {
    std::vector<std::string_view> names = split(group.name, " \t");
    names.insert(names.end(), {group.name, group.object});
    return patterns.empty() || std::any_of(names.begin(), names.end(), [&](std::string_view name) {
               return matches_any(patterns, name);
           });
}

Footprint styled(const ObjGroup& group, Footprint footprint) {
    footprint.origin = Origin::mesh;
    if (!group.name.empty()) footprint.name = group.name;
    const std::string name = folded(group.name), material = folded(group.material);
    footprint.role = name.starts_with("bridge")   ? Role::bridge
                     : name.starts_with("tunnel") ? Role::tunnel
                                                  : Role::ground;
    if (material == "asphalt" || material == "dirt") footprint.material = material;
    return footprint;
}

/// Marks the sides along which two groups on the ground meet. `origins` gives each vertex's welded id.
void mark_seams(std::vector<Footprint>& footprints, const std::vector<std::vector<uint32_t>>& origins) {
    struct Use {
        std::pair<uint32_t, uint32_t> side;
        uint32_t footprint;
        std::array<uint32_t, 2> own;
    };
    std::vector<Use> uses;
    for (uint32_t id = 0; id < footprints.size() && footprints.size() > 1; ++id)
        for (const Triangle& triangle : footprints[id].triangles)
            for (size_t k = 0; k < 3 && footprints[id].role == Role::ground; ++k) {
                const uint32_t a = triangle[k], b = triangle[(k + 1) % 3];
                uses.push_back({std::minmax(origins[id][a], origins[id][b]), id, {a, b}});
            }
    std::stable_sort(uses.begin(), uses.end(), [](const Use& a, const Use& b) { return a.side < b.side; });
    for (size_t i = 1; i < uses.size(); ++i)
        if (uses[i].side == uses[i - 1].side && uses[i].footprint != uses[i - 1].footprint)
            for (const Use& use : {uses[i - 1], uses[i]}) footprints[use.footprint].seams.push_back(use.own);
}

}  // namespace

std::vector<Footprint> mesh_surfaces(const Obj& obj, const Frame& frame, const Footprint& style,
                                     std::string_view groups) {
    const std::vector<uint32_t> welded = weld(obj.vertices);
    std::vector<Footprint> footprints;
    std::vector<std::vector<uint32_t>> origins;
    std::vector<std::string> passed_over;
    bool has_level_face = false;
    for (const ObjGroup& group : obj.groups) {
        if (group.triangles.empty()) continue;
        if (!is_chosen(group, groups)) {
            if (passed_over.size() < 20) passed_over.push_back(group.name);
            continue;
        }
        Footprint footprint = styled(group, style);
        std::vector<uint32_t> origin;
        std::unordered_map<uint32_t, uint32_t> own;
        for (Triangle triangle : group.triangles) {
            for (uint32_t& corner : triangle) corner = welded[corner];
            const std::array face{obj.vertices[triangle[0]], obj.vertices[triangle[1]],
                                  obj.vertices[triangle[2]]};
            if (is_wall(face[0], face[1], face[2])) {
                footprint.uprights.push_back(turns_faces_over(frame) ? std::array{face[0], face[2], face[1]}
                                                                     : face);
                continue;
            }
            for (uint32_t& corner : triangle) {
                const auto [entry, is_new] = own.try_emplace(corner, static_cast<uint32_t>(origin.size()));
                if (is_new) {
                    origin.push_back(corner);
                    footprint.vertices.push_back(obj.vertices[corner]);
                }
                corner = entry->second;
            }
            footprint.add_triangle(triangle[0], triangle[1], triangle[2]);
        }
        has_level_face = has_level_face || !footprint.triangles.empty();
        footprints.push_back(std::move(footprint));
        origins.push_back(std::move(origin));
    }
    if (!has_level_face && !passed_over.empty())
        fail("no group with a level face matches --groups {}; {}", in_quotes(groups),
             suggestion(groups, passed_over));
    if (!has_level_face && !obj.vertices.empty())
        fail("it has no face that is flatter than a wall; if its y axis is up, pass --axes unity or godot");
    mark_seams(footprints, origins);
    return footprints;
}

std::vector<Footprint> parse_obj(std::string_view text, const Frame& frame, const Footprint& style,
                                 std::string_view groups) {
    const Obj obj = read_obj_statements(text, frame);
    if (obj.vertices.empty() && !trimmed(text).starts_with('#'))
        fail("it holds no mesh; export it again as OBJ");
    return mesh_surfaces(obj, frame, style, groups);
}

}  // namespace pathground
