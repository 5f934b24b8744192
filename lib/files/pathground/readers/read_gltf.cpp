#include "pathground/readers/read_gltf.h"

#include <Eigen/Geometry>
#include <cpl_string.h>

#include "pathground/core/fail.h"
#include "pathground/core/json.h"
#include "pathground/core/limits.h"
#include "pathground/core/samples.h"
#include "pathground/core/text.h"
#include "pathground/gis/gltf_space.h"

namespace pathground {
namespace {

[[noreturn]] void fail_gltf(std::string_view fault) {
    fail("it cannot be read as glTF ({}); if it is cut short or damaged, export it again", printable(fault));
}

std::string_view slice(std::string_view bytes, uint64_t offset, uint64_t count) {
    if (offset > bytes.size() || count > bytes.size() - offset) fail_gltf("a part of it lies past its end");
    return bytes.substr(offset, count);
}

template <class T>
T number_at(std::string_view bytes, uint64_t offset) {
    return load<T>(reinterpret_cast<const std::byte*>(slice(bytes, offset, sizeof(T)).data()));
}

/// A count, an offset or an index.
uint64_t whole(const Json& value) {
    if (!value.is_number_unsigned() || value.get<uint64_t>() > UINT32_MAX)
        fail_gltf("a count or index is none");
    return value.get<uint64_t>();
}

uint64_t whole_or(const Json& object, const char* key, uint64_t fallback) {
    return object.contains(key) ? whole(object[key]) : fallback;
}

/// A list that may be left out.
const Json& list_in(const Json& object, const char* key) {
    static const Json empty = Json::array();
    return object.contains(key) ? object[key] : empty;
}

struct GltfDocument {
    Json json;
    std::vector<std::string> buffers;

    const Json& item(const char* list, const Json& index) const { return json.at(list).at(whole(index)); }
};

std::string buffer_at(std::string uri, const std::function<std::string(const std::string&)>& load) {
    if (uri.starts_with("data:")) {
        uri.erase(0, uri.find(',') + 1);
        uri.resize(static_cast<size_t>(CPLBase64DecodeInPlace(reinterpret_cast<GByte*>(uri.data()))));
        return uri;
    }
    const std::unique_ptr<char, void (*)(void*)> name(CPLUnescapeString(uri.c_str(), nullptr, CPLES_URL),
                                                      VSIFree);
    const Path path = Path(name.get()).lexically_normal();
    if (uri.find(':') != std::string::npos || path.is_absolute() || path.string().starts_with(".."))
        fail("its buffer {} lies outside its folder, and is not followed; export one .glb", in_quotes(uri));
    return load(path.string());
}

GltfDocument open_gltf(std::string_view file, const std::function<std::string(const std::string&)>& load) {
    std::string_view text = file, binary;
    if (file.starts_with("glTF")) {
        if (number_at<uint32_t>(file, 8) != file.size()) fail_gltf("it is not as long as it says");
        text = slice(file, 20, number_at<uint32_t>(file, 12));
        if (const uint64_t next = 20 + text.size(); next < file.size())
            binary = slice(file, next + 8, number_at<uint32_t>(file, next));
    }
    GltfDocument document{parse_json(without_bom(text))};
    for (const Json& extension : list_in(document.json, "extensionsRequired"))
        for (const char* packing : {"draco", "meshopt", "quantization", "instancing"})
            if (as_text(extension).find(packing) != std::string::npos)
                fail("it needs {}, which is not read; export it without that", in_quotes(as_text(extension)));
    uint64_t bytes = 0;
    for (const Json& buffer : list_in(document.json, "buffers")) {
        document.buffers.push_back(buffer.contains("uri") ? buffer_at(buffer["uri"].get<std::string>(), load)
                                                          : std::string(std::exchange(binary, {})));
        slice(document.buffers.back(), 0, whole(buffer.at("byteLength")));
        bytes += document.buffers.back().size();
        if (bytes > limits::text_file_bytes)
            fail(ErrorCode::over_limit, "its buffers are over the limit of {} MB",
                 limits::text_file_bytes >> 20U);
    }
    return document;
}

constexpr uint64_t gltf_bytes = 5121, gltf_shorts = 5123, gltf_ints = 5125, gltf_floats = 5126;

/// The numbers of an accessor whose elements have so many each.
std::vector<double> numbers_in(const GltfDocument& document, const Json& index, uint64_t width) {
    const Json& accessor = document.item("accessors", index);
    if (accessor.contains("sparse")) fail("it has a sparse accessor, which is not read; export it without");
    const uint64_t type = whole(accessor.at("componentType")), count = whole(accessor.at("count"));
    if (width == 3 ? type != gltf_floats : type != gltf_bytes && type != gltf_shorts && type != gltf_ints)
        fail_gltf("its positions or indices are of the wrong type");
    const uint64_t size = type == gltf_bytes ? 1 : type == gltf_shorts ? 2 : 4;
    const Json& view = document.item("bufferViews", accessor.at("bufferView"));
    if (whole(view.at("buffer")) >= document.buffers.size()) fail_gltf("a buffer is missing");
    const std::string_view bytes = slice(document.buffers[whole(view.at("buffer"))],
                                         whole_or(view, "byteOffset", 0), whole(view.at("byteLength")));
    const uint64_t first = whole_or(accessor, "byteOffset", 0);
    const uint64_t stride = std::max(whole_or(view, "byteStride", 0), size * width);
    slice(bytes, 0, count * size * width);
    std::vector<double> numbers(count * width);
    for (uint64_t i = 0; i < numbers.size(); ++i) {
        const uint64_t at = first + i / width * stride + i % width * size;
        numbers[i] = type == gltf_floats ? static_cast<double>(number_at<float>(bytes, at))
                     : size == 4         ? static_cast<double>(number_at<uint32_t>(bytes, at))
                     : size == 2         ? number_at<uint16_t>(bytes, at)
                                         : number_at<uint8_t>(bytes, at);
    }
    return numbers;
}

Eigen::Affine3d transform_of(const Json& node) {
    if (node.contains("matrix"))
        return Eigen::Affine3d(Eigen::Matrix4d(node["matrix"].get<std::array<double, 16>>().data()));
    const auto shift = node.value("translation", std::array{0.0, 0.0, 0.0});
    const auto turn = node.value("rotation", std::array{0.0, 0.0, 0.0, 1.0});
    const auto scale = node.value("scale", std::array{1.0, 1.0, 1.0});
    return Eigen::Translation3d(shift[0], shift[1], shift[2]) *
           Eigen::Quaterniond(turn[3], turn[0], turn[1], turn[2]).normalized() *
           Eigen::Scaling(scale[0], scale[1], scale[2]);
}

/// Lists, strips and fans of triangles. `corners` are numbers of vertices.
std::vector<Triangle> triangles_of(const std::vector<uint32_t>& corners, uint64_t mode) {
    constexpr uint64_t list = 4, strip = 5;
    std::vector<Triangle> triangles;
    for (size_t i = 0; i + 2 < corners.size(); i += mode == list ? 3 : 1) {
        Triangle& triangle =
            triangles.emplace_back(Triangle{corners[mode > strip ? 0 : i], corners[i + 1], corners[i + 2]});
        if (mode == strip && i % 2 == 1) std::swap(triangle[1], triangle[2]);
    }
    return triangles;
}

class SceneReader {
public:
    SceneReader(const GltfDocument& document, const Frame& frame, const GltfSpace& space, bool is_ours)
        : document_(document),
          space_(space),
          is_ours_(is_ours),
          turns_over_(space.turns_over() != turns_faces_over(frame)),
          seen_(list_in(document.json, "nodes").size()) {}

    Obj obj;

    void add_node(const Json& index, const Eigen::Affine3d& parent, const std::string& object, int depth) {
        const Json& node = document_.item("nodes", index);
        if (std::exchange(seen_[whole(index)], 1) != 0) fail_gltf("a node has two parents");
        if (depth > limits::json_depth)
            fail(ErrorCode::over_limit, "its nodes nest past the limit of {} levels", limits::json_depth);
        const Eigen::Affine3d transform = parent * transform_of(node);
        const std::string name = node.value("name", "");
        if (node.contains("mesh")) {
            const Json& mesh = document_.item("meshes", node["mesh"]);
            for (const Json& primitive : mesh.at("primitives"))
                add_primitive(primitive, transform, {name.empty() ? mesh.value("name", "") : name, object});
        }
        for (const Json& below : list_in(node, "children")) add_node(below, transform, name, depth + 1);
    }

private:
    void add_primitive(const Json& primitive, const Eigen::Affine3d& transform, ObjGroup group) {
        const uint64_t mode = whole_or(primitive, "mode", 4);
        if (primitive.contains("material"))
            group.material = document_.item("materials", primitive["material"]).value("name", "");
        const bool is_scenery = is_ours_ && (group.material == "structure" || group.material == "terrain" ||
                                             group.material == "water");
        if (mode < 4 || is_scenery) return;

        const auto first = static_cast<uint32_t>(obj.vertices.size());
        const std::vector<double> places =
            numbers_in(document_, primitive.at("attributes").at("POSITION"), 3);
        std::vector<uint32_t> corners;
        for (size_t i = 0; i < places.size(); i += 3) {
            const Eigen::Vector3d p = transform * Eigen::Vector3d(places[i], places[i + 1], places[i + 2]);
            if (!(p.norm() < limits::coordinate)) fail_gltf("a vertex is out of all range");
            if (!primitive.contains("indices")) corners.push_back(static_cast<uint32_t>(obj.vertices.size()));
            obj.vertices.push_back(space_.to_plan({p.x(), p.y(), p.z()}));
        }
        if (primitive.contains("indices"))
            for (const double corner : numbers_in(document_, primitive["indices"], 1)) {
                if (corner >= static_cast<double>(obj.vertices.size() - first))
                    fail_gltf("a triangle names a vertex that is missing");
                corners.push_back(first + static_cast<uint32_t>(corner));
            }
        group.triangles = triangles_of(corners, mode);
        // An Obj's faces turn as they would in the user's axes.
        if (turns_over_ != (transform.linear().determinant() < 0))
            for (Triangle& triangle : group.triangles) std::swap(triangle[1], triangle[2]);
        faces_ += group.triangles.size() + 1;
        if (obj.vertices.size() > limits::points || faces_ > 2 * limits::points)
            fail(ErrorCode::over_limit, "it has more than the limit of {} vertices", limits::points);
        obj.groups.push_back(std::move(group));
    }

    const GltfDocument& document_;
    GltfSpace space_;
    bool is_ours_, turns_over_;
    std::vector<uint8_t> seen_;
    uint64_t faces_ = 0;
};

}  // namespace

Obj parse_gltf(std::string_view file, const Frame& frame, GltfSpace space,
               const std::function<std::string(const std::string&)>& load) {
    try {
        const GltfDocument document = open_gltf(file, load);
        const Json& asset = document.json.at("asset");
        const bool is_ours = asset.value("generator", "") == "pathground";
        if (is_ours) {
            const auto origin = asset.at("extras").at("origin").get<std::array<double, 2>>();
            space.origin = frame.to_plan(Vec2{origin[0], origin[1]});
            if (!(length(space.origin) < limits::coordinate)) fail_gltf("its origin is out of all range");
        }
        SceneReader reader(document, frame, space, is_ours);
        const Json& scene = document.json.at("scenes").at(whole_or(document.json, "scene", 0));
        for (const Json& node : list_in(scene, "nodes"))
            reader.add_node(node, Eigen::Affine3d::Identity(), "", 0);
        if (reader.obj.vertices.empty()) fail("its scene holds no triangles; export the road's mesh");
        return std::move(reader.obj);
    } catch (const Json::exception& error) {
        fail_gltf(error.what());
    }
}

}  // namespace pathground
