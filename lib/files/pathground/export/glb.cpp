#include "pathground/export/glb.h"

#include <map>
#include <utility>

#include "pathground/core/fail.h"
#include "pathground/core/json.h"
#include "pathground/core/samples.h"
#include "pathground/export/gltf.h"
#include "pathground/export/obj.h"
#include "pathground/export/palette.h"
#include "pathground/gis/gltf_space.h"
#include "pathground/system/files.h"

namespace pathground {
namespace {

GltfSpace space_for(std::span<const Footprint> footprints, const MeshSite& site) {
    GltfSpace space = gltf_space(site.frame, site.engine);
    double furthest = 1, highest = 1;
    for (const Footprint& footprint : footprints)
        for (size_t i = 0; i < footprint.vertices.size() && is_shown(footprint.role); ++i) {
            const Vec3 p = space.point(footprint.vertices[i]);
            furthest = std::max({furthest, std::abs(p.x), std::abs(p.z)});
            highest = std::max(highest, std::abs(p.y) + 1);
        }
    const auto half_step = [](double size) { return std::ldexp(1.0, std::ilogb(size) - 24); };
    space.rise = half_step(highest) + std::sqrt(2.0) * half_step(furthest) * std::max(site.steepest, 1.0);
    return space;
}

std::vector<Vec3> face_normal_sums(const Footprint& footprint) {
    std::vector<Vec3> sums(footprint.vertices.size());
    for (const auto& [a, b, c] : footprint.triangles) {
        const Vec3 normal = cross(footprint.vertices[b] - footprint.vertices[a],
                                  footprint.vertices[c] - footprint.vertices[a]);
        for (const uint32_t corner : {a, b, c}) sums[corner] = sums[corner] + normal;
    }
    return sums;
}

/// A vertex on a seam takes in the faces on both sides, so that no line shows where a junction meets its arm.
std::vector<std::vector<Vec3>> smooth_normals(std::span<const Footprint> footprints) {
    std::vector<std::vector<Vec3>> normals;
    std::map<Vec3, Vec3> shared;
    for (const Footprint& footprint : footprints) {
        normals.push_back(face_normal_sums(footprint));
        for (const auto& seam : footprint.seams)
            for (const uint32_t i : seam)
                shared[footprint.vertices[i]] = shared[footprint.vertices[i]] + normals.back()[i];
    }
    for (size_t id = 0; id < footprints.size(); ++id) {
        for (const auto& seam : footprints[id].seams)
            for (const uint32_t i : seam) normals[id][i] = shared[footprints[id].vertices[i]];
        for (Vec3& normal : normals[id])
            normal = length(normal) > 0 ? normal * (1 / length(normal)) : Vec3{0, 0, 1};
    }
    return normals;
}

/// Metres on a side of the squares that a longer road is split into, so that an engine can cull it.
constexpr double culling_square = 256;
/// Metres over which a structure's texture repeats.
constexpr double structure_repeat = 4;

std::array<float, 3> floats_of(Vec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// The faces of one node's worth of a road, by material.
class Node {
public:
    explicit Node(const GltfSpace& space) : space_(&space) {}

    uint32_t add_vertex(Primitive& primitive, Vec3 at, Vec3 normal, std::optional<Vec2> uv) const {
        const Vec3 turned = space_->direction(normal);
        primitive.positions.push_back(floats_of(space_->point(at)));
        primitive.normals.push_back(floats_of(turned * (1 / length(turned))));
        if (uv) primitive.uvs.push_back({static_cast<float>(uv->x), static_cast<float>(uv->y)});
        return static_cast<uint32_t>(primitive.positions.size() - 1);
    }

    void add_triangle(Primitive& primitive, Triangle corners) const {
        if (space_->turns_over()) std::swap(corners[1], corners[2]);
        primitive.indices.insert(primitive.indices.end(), corners.begin(), corners.end());
    }

    /// A face with a normal of its own. Its texture is projected along the axis that it faces most.
    void add_flat(const std::string& material, std::span<const Vec3> face, double repeat) {
        const Vec3 normal = normal_of(face);
        if (length(normal) == 0) return;
        const auto projected = [&](Vec3 p) {
            if (std::abs(normal.z) >= length(plan(normal))) return plan(p) * (1 / repeat);
            return Vec2{std::abs(normal.x) > std::abs(normal.y) ? p.y : p.x, -p.z} * (1 / repeat);
        };
        const Vec2 whole{std::floor(projected(face[0]).x), std::floor(projected(face[0]).y)};
        Primitive& primitive = primitives[material];
        const auto first = static_cast<uint32_t>(primitive.positions.size());
        for (const Vec3& p : face) add_vertex(primitive, p, normal, projected(p) - whole);
        for (uint32_t i = 2; i < face.size(); ++i)
            if (primitive.positions[first + i - 1] != primitive.positions[first + i])
                add_triangle(primitive, {first, first + i - 1, first + i});
    }

    std::map<std::string, Primitive> primitives;

private:
    const GltfSpace* space_;
};

/// The nodes of all the roads, by name and then by square.
class Nodes {
public:
    Nodes(std::span<const Footprint> footprints, const GltfSpace& space, const Box& area)
        : space_(space), area_(area) {
        for (const Footprint& footprint : footprints) extents_[group_name(footprint)].add(bounds(footprint));
    }

    /// Finds the node for a face of a footprint. It gives null for one that lies outside the area.
    auto finder(const Footprint& footprint, const std::string& prefix) {
        const std::string name = group_name(footprint);
        const Vec2 size = extents_[name].high - extents_[name].low;
        return [this, &squares = all_[{prefix, name}],
                is_split = std::max(size.x, size.y) > culling_square](std::span<const Vec3> face) {
            Box box;
            for (const Vec3& p : face) box.add(plan(p));
            const Vec2 middle = is_split ? mix(box.low, box.high, 0.5) * (1 / culling_square) : Vec2{};
            return box.overlaps(area_)
                       ? &squares.try_emplace({floor_int(middle.x), floor_int(middle.y)}, space_)
                              .first->second
                       : nullptr;
        };
    }

    void add_to(Gltf& gltf, const std::function<Color(const std::string&)>& color_of) {
        for (auto& [name, squares] : all_) {
            size_t count = 0;
            for (const auto& entry : std::exchange(squares, {}))
                gltf.add_node(name.first + name.second + (++count > 1 ? fmt::format("_{}", count) : ""),
                              entry.second.primitives, color_of);
        }
    }

private:
    const GltfSpace& space_;
    Box area_;
    std::map<std::string, Box> extents_;
    std::map<std::pair<std::string, std::string>, std::map<std::pair<int, int>, Node>> all_;
};

/// Along and across a road, or else from above. Whole repeats are dropped from the start, to keep the floats
/// small.
Vec2 uv_of(const Footprint& footprint, size_t vertex, bool is_from_above, const GltfSpace& space) {
    const double per_metre = 1 / std::max(footprint.width, 0.1);
    if (is_from_above) {
        const Vec3 first = space.point(footprint.vertices[0]) * per_metre,
                   p = space.point(footprint.vertices[vertex]) * per_metre;
        return {p.x - std::floor(first.x), p.z - std::floor(first.z)};
    }
    const auto [across, along] = footprint.uv[vertex];
    return {0.5 + (space.turns_over() ? across : -across) * per_metre,
            along * per_metre - std::floor(footprint.uv[0][1] * per_metre)};
}

void add_surface(const Footprint& footprint, const std::vector<Vec3>& normals, const GltfSpace& space,
                 Nodes& nodes) {
    const auto node_for = nodes.finder(footprint, "");
    const std::array materials{mesh_material(footprint, false), mesh_material(footprint, true)};
    // Each vertex's number in the primitive that it was last added to.
    std::vector<std::pair<const Primitive*, uint32_t>> numbers(footprint.vertices.size());
    for (uint32_t i = 0; i < footprint.triangles.size(); ++i) {
        Triangle corners = footprint.triangles[i];
        Node* node = node_for(std::array{footprint.vertices[corners[0]], footprint.vertices[corners[1]],
                                         footprint.vertices[corners[2]]});
        if (node == nullptr) continue;
        const bool is_patch = std::binary_search(footprint.patch.begin(), footprint.patch.end(), i);
        Primitive& primitive = node->primitives[materials[is_patch ? 1 : 0]];
        // In order, so that a strip's sections follow one another.
        Triangle rising = corners;
        std::sort(rising.begin(), rising.end());
        for (const uint32_t corner : rising)
            if (numbers[corner].first != &primitive)
                numbers[corner] = {
                    &primitive,
                    node->add_vertex(primitive, footprint.vertices[corner], normals[corner],
                                     uv_of(footprint, corner, is_patch || footprint.uv.empty(), space))};
        for (uint32_t& corner : corners) corner = numbers[corner].second;
        node->add_triangle(primitive, corners);
    }
    for (const auto& face : footprint.uprights)
        if (Node* node = node_for(face)) node->add_flat(materials[0], face, std::max(footprint.width, 0.1));
}

Primitive terrain_primitive(const TerrainMesh& terrain, const GltfSpace& space) {
    Primitive primitive;
    const Node node(space);
    const std::vector<Vec3> normals = face_normal_sums(terrain.surface);
    for (size_t i = 0; i < normals.size(); ++i) {
        node.add_vertex(primitive, terrain.surface.vertices[i],
                        length(normals[i]) > 0 ? normals[i] : Vec3{0, 0, 1}, {});
        const Vec3 color = terrain.colors[i];
        primitive.colors.push_back(
            floats_of({linear_light(color.x), linear_light(color.y), linear_light(color.z)}));
    }
    for (const Triangle& triangle : terrain.surface.triangles) node.add_triangle(primitive, triangle);
    return primitive;
}

}  // namespace

void write_glb(const Path& path, const Level& level, const MeshSite& site, const Settings& settings) {
    const std::span<const Footprint> footprints = level.footprints;
    const GltfSpace space = space_for(footprints, site);
    const auto normals = smooth_normals(footprints);
    Nodes nodes(footprints, space, level.area);
    std::map<std::string, Color> colors{{"terrain", {255, 255, 255}}};
    for (size_t i = 0; i < footprints.size(); ++i) {
        const Footprint& footprint = footprints[i];
        if (!is_shown(footprint.role)) continue;
        add_surface(footprint, normals[i], space, nodes);
        for (const bool is_patch : {false, true})
            colors[mesh_material(footprint, is_patch)] = material_color(settings, footprint.material);
        const auto node_for = nodes.finder(footprint, "structure_");
        const Faces& faces = level.structures[i];
        for (size_t face = 0; face < faces.size(); ++face)
            if (Node* node = node_for(faces[face]))
                node->add_flat("structure", faces[face], structure_repeat);
    }
    for (const auto& [material, color] : settings.materials) colors[material] = color;

    Gltf gltf(site.frame.to_map(space.origin));
    const auto color_of = [&](const std::string& material) {
        return colors.contains(material) ? colors.at(material) : material_color(settings, material);
    };
    nodes.add_to(gltf, color_of);
    if (level.terrain != nullptr)
        gltf.add_node("terrain", {{"terrain", terrain_primitive(*level.terrain, space)}}, color_of);
    std::move(gltf).write(path);
}

}  // namespace pathground
