#include "pathground/export/glb.h"

#include <map>
#include <sstream>

#include "pathground/core/error.h"
#include "pathground/system/files.h"
#include "pathground/export/gltf_library.h"
#include "pathground/export/obj.h"
#include "pathground/export/palette.h"

namespace pathground {
namespace {

/// From plan to glTF's axes.
struct Space {
    Vec2 origin;          // In plan.
    Vec2 x_axis, y_axis;  // Where plan's axes point, as glTF's X and Z.
    double rise = 0;

    Vec3 direction(Vec3 v) const {
        const Vec2 level = x_axis * v.x + y_axis * v.y;
        return {level.x, v.z, level.y};
    }
    Vec3 point(Vec3 p) const { return direction(p - at_height(origin, -rise)); }
    bool turns_over() const { return cross(x_axis, y_axis) > 0; }
};

Space space_for(std::span<const Footprint> footprints, const Frame& frame, double steepest) {
    // An engine's terrain keeps its world origin, so that the mesh drops into place. A map far from its own
    // gets a local one.
    constexpr double near = 32768;
    const Box map = frame.grid.box();
    const Vec2 zero = frame.to_plan(Vec2{});
    const bool is_local =
        frame.crs.empty() && std::max(distance(zero, map.low), distance(zero, map.high)) < near;
    // Unity's importers negate X. Godot's z and Unreal's y become glTF's Z, where a map's north is -Z.
    // Those two lay a map's first row at the least z or y, so one on the globe still has north at -Z.
    const bool has_north =
        frame.axes == Axes::map || (!frame.crs.empty() && frame.texel_to_map.determinant() < 0);
    const auto turned = [&](Vec2 v) {
        return frame.axes == Axes::unity ? Vec2{-v.x, v.y} : has_north ? Vec2{v.x, -v.y} : v;
    };
    Space space{is_local ? zero : mix(map.low, map.high, 0.5), turned(unit(frame.texel_to_map.x_axis)),
                turned(unit(frame.texel_to_map.y_axis))};
    double furthest = 1, highest = 1;
    for (const Footprint& footprint : footprints)
        for (size_t i = 0; i < footprint.vertices.size() && footprint.role != Role::protect; ++i) {
            const Vec3 p = space.point(footprint.vertices[i]);
            furthest = std::max({furthest, std::abs(p.x), std::abs(p.z)});
            highest = std::max(highest, std::abs(p.y) + 1);
        }
    const auto half_step = [](double size) { return std::ldexp(1.0, std::ilogb(size) - 24); };
    space.rise = half_step(highest) + std::sqrt(2.0) * half_step(furthest) * std::max(steepest, 1.0);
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

/// Whole repeats are dropped from the start, to keep the floats small.
Vec2 uv_of(const Footprint& footprint, size_t vertex, const Space& space) {
    const double per_metre = 1 / std::max(footprint.width, 0.1);
    if (footprint.along.empty()) {
        const Vec3 first = space.point(footprint.vertices[0]) * per_metre,
                   p = space.point(footprint.vertices[vertex]) * per_metre;
        return {p.x - std::floor(first.x), p.z - std::floor(first.z)};
    }
    const size_t pair = vertex / 2;
    const double share = std::min(
        1.0, length(plan(footprint.vertices[2 * pair] - footprint.vertices[2 * pair + 1])) * per_metre);
    return {0.5 + ((vertex % 2 == 0) == space.turns_over() ? share : -share) / 2,
            footprint.along[pair] * per_metre - std::floor(footprint.along[0] * per_metre)};
}

struct Primitive {
    std::vector<std::array<float, 3>> positions, normals;
    std::vector<std::array<float, 2>> uvs;
    std::vector<uint32_t> indices;
};

void add_surface(const Footprint& footprint, const std::vector<Vec3>& normals, const Space& space,
                 Primitive& primitive) {
    const auto floats = [](Vec3 v) {
        return std::array{static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
    };
    const auto first = static_cast<uint32_t>(primitive.positions.size());
    for (size_t i = 0; i < footprint.vertices.size(); ++i) {
        const Vec3 normal = space.direction(normals[i]);
        const Vec2 uv = uv_of(footprint, i, space);
        primitive.positions.push_back(floats(space.point(footprint.vertices[i])));
        primitive.normals.push_back(floats(normal * (1 / length(normal))));
        primitive.uvs.push_back({static_cast<float>(uv.x), static_cast<float>(uv.y)});
    }
    for (const auto& [a, b, c] : footprint.triangles)
        primitive.indices.insert(primitive.indices.end(), {first + a, first + (space.turns_over() ? c : b),
                                                           first + (space.turns_over() ? b : c)});
}

template <class T>
int add_accessor(tinygltf::Model& model, const std::vector<T>& values, int type) {
    std::vector<unsigned char>& data = model.buffers[0].data;
    tinygltf::BufferView& view = model.bufferViews.emplace_back();
    view.buffer = 0;
    view.byteOffset = data.size();
    view.byteLength = values.size() * sizeof(T);
    view.target =
        type == TINYGLTF_TYPE_SCALAR ? TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER : TINYGLTF_TARGET_ARRAY_BUFFER;
    data.resize(data.size() + view.byteLength);
    std::memcpy(&data[view.byteOffset], values.data(), view.byteLength);
    tinygltf::Accessor& accessor = model.accessors.emplace_back();
    accessor.bufferView = static_cast<int>(model.bufferViews.size()) - 1;
    accessor.componentType =
        type == TINYGLTF_TYPE_SCALAR ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT : TINYGLTF_COMPONENT_TYPE_FLOAT;
    accessor.type = type;
    accessor.count = values.size();
    return accessor.bufferView;
}

int material_index(tinygltf::Model& model, const std::string& name, const Settings& settings) {
    for (size_t i = 0; i < model.materials.size(); ++i)
        if (model.materials[i].name == name) return static_cast<int>(i);
    tinygltf::Material& material = model.materials.emplace_back();
    material.name = name;
    material.pbrMetallicRoughness.metallicFactor = 0;
    material.pbrMetallicRoughness.roughnessFactor = 0.9;
    for (size_t i = 0; i < 3; ++i)  // glTF's factors are linear.
        material.pbrMetallicRoughness.baseColorFactor[i] =
            std::pow(material_color(settings, name)[i] / 255.0, 2.2);
    return static_cast<int>(model.materials.size()) - 1;
}

tinygltf::Primitive stored(const Primitive& primitive, int material, tinygltf::Model& model) {
    tinygltf::Primitive result;
    result.mode = TINYGLTF_MODE_TRIANGLES;
    result.material = material;
    result.attributes["POSITION"] = add_accessor(model, primitive.positions, TINYGLTF_TYPE_VEC3);
    for (size_t axis = 0; axis < 3; ++axis) {
        const auto [low, high] =
            std::minmax_element(primitive.positions.begin(), primitive.positions.end(),
                                [&](const auto& a, const auto& b) { return a[axis] < b[axis]; });
        model.accessors.back().minValues.push_back((*low)[axis]);
        model.accessors.back().maxValues.push_back((*high)[axis]);
    }
    result.attributes["NORMAL"] = add_accessor(model, primitive.normals, TINYGLTF_TYPE_VEC3);
    result.attributes["TEXCOORD_0"] = add_accessor(model, primitive.uvs, TINYGLTF_TYPE_VEC2);
    result.indices = add_accessor(model, primitive.indices, TINYGLTF_TYPE_SCALAR);
    return result;
}

}  // namespace

void write_glb(const Path& path, std::span<const Footprint> footprints, const Frame& frame,
               const Settings& settings, double steepest) {
    const Space space = space_for(footprints, frame, steepest);
    const auto normals = smooth_normals(footprints);
    std::map<std::string, std::map<std::string, Primitive>> roads;  // By name, then material.
    for (size_t i = 0; i < footprints.size(); ++i)
        if (footprints[i].role != Role::protect)
            add_surface(footprints[i], normals[i], space,
                        roads[group_name(footprints[i])][footprints[i].material]);

    tinygltf::Model model;
    const Vec2 origin = frame.to_map(space.origin);
    model.asset.generator = "pathground";
    model.asset.extras = tinygltf::Value(tinygltf::Value::Object{
        {"origin", tinygltf::Value(tinygltf::Value::Array{
                       tinygltf::Value(origin.x), tinygltf::Value(origin.y), tinygltf::Value(0.0)})}});
    model.defaultScene = 0;
    model.scenes.emplace_back().name = "roads";
    if (!roads.empty()) model.buffers.emplace_back();
    for (const auto& [name, by_material] : roads) {
        tinygltf::Mesh mesh;
        for (const auto& [material, primitive] : by_material)
            mesh.primitives.push_back(stored(primitive, material_index(model, material, settings), model));
        tinygltf::Node& node = model.nodes.emplace_back();
        node.name = mesh.name = name;
        node.mesh = static_cast<int>(model.meshes.size());
        model.scenes[0].nodes.push_back(node.mesh);
        model.meshes.push_back(std::move(mesh));
    }
    std::ostringstream stream;
    if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, stream, false, true) ||
        stream.view().size() > UINT32_MAX)
        fail("the mesh is too large for a .glb; write an .obj");
    File::write(path).append(bytes_of(stream.view()));
}

}  // namespace pathground
