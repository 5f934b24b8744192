#include "pathground/export/glb.h"

#include <map>

#include "pathground/core/fail.h"
#include "pathground/core/json.h"
#include "pathground/core/samples.h"
#include "pathground/export/obj.h"
#include "pathground/export/palette.h"
#include "pathground/system/files.h"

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

/// Where plan's axes point, as glTF's X and Z.
std::array<Vec2, 2> axes_for(const MeshSite& site) {
    const Affine& grid = site.frame.texel_to_map;
    const auto north_up = [](Vec2 step) { return Vec2{unit(step).x, -unit(step).y}; };
    if (!site.engine) return {north_up(grid.x_axis), north_up(grid.y_axis)};

    // An engine lays columns along x and rows along z, however the map is turned on the globe. Unity's
    // importers negate X, and a map whose rows run south goes into Unity flipped. So does one that --flip-y
    // has placed in an engine's own axes.
    const bool is_unity = site.engine == Engine::unity;
    const bool is_flipped = grid.determinant() < 0 &&
                            (is_unity || (!site.frame.is_georeferenced && site.frame.axes != Axes::map));
    return {Vec2{is_unity ? -1.0 : 1.0, 0}, Vec2{0, is_flipped ? -1.0 : 1.0}};
}

Space space_for(std::span<const Footprint> footprints, const MeshSite& site) {
    const Frame& frame = site.frame;
    // An engine's terrain keeps its world origin, so that the mesh drops into place. A map far from its own
    // gets a local one.
    constexpr double near = 32768;
    const Box map = frame.grid.box();
    const Vec2 zero = frame.to_plan(Vec2{});
    const bool is_local =
        frame.crs.empty() && std::max(distance(zero, map.low), distance(zero, map.high)) < near;
    const auto [x_axis, y_axis] = axes_for(site);
    Space space{is_local ? zero : mix(map.low, map.high, 0.5), x_axis, y_axis};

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

/// Whole repeats are dropped from the start, to keep the floats small.
Vec2 uv_of(const Footprint& footprint, size_t vertex, const Space& space) {
    const double per_metre = 1 / std::max(footprint.width, 0.1);
    if (footprint.uv.empty()) {
        const Vec3 first = space.point(footprint.vertices[0]) * per_metre,
                   p = space.point(footprint.vertices[vertex]) * per_metre;
        return {p.x - std::floor(first.x), p.z - std::floor(first.z)};
    }
    const auto [across, along] = footprint.uv[vertex];
    return {0.5 + (space.turns_over() ? across : -across) * per_metre,
            along * per_metre - std::floor(footprint.uv[0][1] * per_metre)};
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

/// A glTF's JSON and its one buffer, as they are built up.
class Document {
public:
    explicit Document(const Settings& settings) : settings_(settings) {}

    Json json;
    Bytes buffer;

    Json add_primitive(const Primitive& primitive, const std::string& material) {
        constexpr int floats = 5126, unsigned_ints = 5125, vertex_data = 34962, index_data = 34963;
        const size_t positions = add_accessor(primitive.positions, "VEC3", floats, vertex_data);
        for (size_t axis = 0; axis < 3; ++axis) {
            const auto [low, high] =
                std::minmax_element(primitive.positions.begin(), primitive.positions.end(),
                                    [&](const auto& a, const auto& b) { return a[axis] < b[axis]; });
            json["accessors"][positions]["min"].push_back((*low)[axis]);
            json["accessors"][positions]["max"].push_back((*high)[axis]);
        }
        const size_t normals = add_accessor(primitive.normals, "VEC3", floats, vertex_data);
        const size_t uvs = add_accessor(primitive.uvs, "VEC2", floats, vertex_data);
        return {{"attributes", {{"POSITION", positions}, {"NORMAL", normals}, {"TEXCOORD_0", uvs}}},
                {"indices", add_accessor(primitive.indices, "SCALAR", unsigned_ints, index_data)},
                {"material", material_index(material)}};
    }

    size_t add(const char* list, Json entry) {
        json[list].push_back(std::move(entry));
        return json[list].size() - 1;
    }

private:
    template <class T>
    size_t add_accessor(const std::vector<T>& values, const char* type, int component, int target) {
        const ByteView bytes = std::as_bytes(std::span(values));
        const size_t view = add(
            "bufferViews",
            {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}, {"target", target}});
        buffer.insert(buffer.end(), bytes.begin(), bytes.end());
        return add(
            "accessors",
            {{"bufferView", view}, {"componentType", component}, {"type", type}, {"count", values.size()}});
    }

    size_t material_index(const std::string& name) {
        if (const auto found = materials_.find(name); found != materials_.end()) return found->second;
        Json color;
        for (const uint8_t channel : material_color(settings_, name))
            color.push_back(std::pow(channel / 255.0, 2.2));  // Linear.
        color.push_back(1);
        return materials_[name] =
                   add("materials",
                       {{"name", name},
                        {"pbrMetallicRoughness",
                         {{"baseColorFactor", color}, {"metallicFactor", 0}, {"roughnessFactor", 0.9}}}});
    }

    const Settings& settings_;
    std::map<std::string, size_t> materials_;
};

constexpr uint64_t glb_header_size = 12, chunk_header_size = 8;

void write_container(const Path& path, std::string json, ByteView buffer) {
    json.append((4 - json.size() % 4) % 4, ' ');
    const uint64_t size = glb_header_size + chunk_header_size + json.size() +
                          (buffer.empty() ? 0 : chunk_header_size + buffer.size());
    if (size > UINT32_MAX) fail(ErrorCode::over_limit, "the mesh is too large for a .glb; write an .obj");

    const auto number = [](uint64_t value) {
        const std::array narrow{static_cast<uint32_t>(value)};
        return std::string(text_of(std::as_bytes(std::span(narrow))));
    };
    File file = File::write(path);
    file.append(
        bytes_of(fmt::format("glTF{}{}{}JSON{}", number(2), number(size), number(json.size()), json)));
    if (buffer.empty()) return;
    file.append(bytes_of(fmt::format("{}BIN{}", number(buffer.size()), '\0')));
    file.append(buffer);
}

}  // namespace

void write_glb(const Path& path, std::span<const Footprint> footprints, const MeshSite& site,
               const Settings& settings) {
    const Space space = space_for(footprints, site);
    const auto normals = smooth_normals(footprints);
    std::map<std::string, std::map<std::string, Primitive>> roads;  // By name, then material.
    for (size_t i = 0; i < footprints.size(); ++i)
        if (is_shown(footprints[i].role))
            add_surface(footprints[i], normals[i], space,
                        roads[group_name(footprints[i])][footprints[i].material]);

    Document document(settings);
    const Vec2 origin = site.frame.to_map(space.origin);
    document.json["asset"] = {
        {"version", "2.0"}, {"generator", "pathground"}, {"extras", {{"origin", {origin.x, origin.y, 0.0}}}}};
    Json scene{{"name", "roads"}};
    for (const auto& [name, by_material] : roads) {
        Json mesh{{"name", name}};
        for (const auto& [material, primitive] : by_material)
            mesh["primitives"].push_back(document.add_primitive(primitive, material));
        const size_t index = document.add("meshes", std::move(mesh));
        scene["nodes"].push_back(document.add("nodes", {{"name", name}, {"mesh", index}}));
    }
    document.json["scene"] = document.add("scenes", std::move(scene));
    if (!document.buffer.empty()) document.add("buffers", {{"byteLength", document.buffer.size()}});
    write_container(path, to_text(document.json), document.buffer);
}

bool is_our_glb(const Path& path) {
    const File file = File::read(path);
    constexpr uint64_t start = glb_header_size + chunk_header_size;
    if (file.size() < start) return false;
    const uint64_t size =
        std::min<uint64_t>(load<uint32_t>(file.read_at(glb_header_size, 4).data()), file.size() - start);
    return text_of(file.read_at(start, size)).find(R"("generator":"pathground")") != std::string_view::npos;
}

}  // namespace pathground
