#include "pathground/export/gltf.h"

#include "pathground/core/fail.h"
#include "pathground/system/posix.h"

namespace pathground {
namespace {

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

Gltf::Gltf(Vec2 origin) : scene_{{"name", "roads"}} {
    json_["asset"] = {
        {"version", "2.0"}, {"generator", "pathground"}, {"extras", {{"origin", {origin.x, origin.y, 0.0}}}}};
}

size_t Gltf::add(const char* list, Json entry) {
    json_[list].push_back(std::move(entry));
    return json_[list].size() - 1;
}

size_t Gltf::add_accessor(ByteView bytes, size_t count, const char* type, bool is_index) {
    constexpr int floats = 5126, unsigned_ints = 5125, vertex_data = 34962, index_data = 34963;
    const size_t view = add("bufferViews", {{"buffer", 0},
                                            {"byteOffset", buffer_.size()},
                                            {"byteLength", bytes.size()},
                                            {"target", is_index ? index_data : vertex_data}});
    buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
    return add("accessors", {{"bufferView", view},
                             {"componentType", is_index ? unsigned_ints : floats},
                             {"type", type},
                             {"count", count}});
}

size_t Gltf::material_index(const std::string& name,
                            const std::function<Color(const std::string&)>& color_of) {
    if (const auto found = materials_.find(name); found != materials_.end()) return found->second;
    Json color;
    for (const uint8_t channel : color_of(name)) color.push_back(linear_light(channel));
    color.push_back(1);
    return materials_[name] =
               add("materials",
                   {{"name", name},
                    {"pbrMetallicRoughness",
                     {{"baseColorFactor", color}, {"metallicFactor", 0}, {"roughnessFactor", 0.9}}}});
}

void Gltf::add_node(const std::string& name, const std::map<std::string, Primitive>& primitives,
                    const std::function<Color(const std::string&)>& color_of) {
    const auto accessor = [&](const auto& values, const char* type, bool is_index = false) {
        return add_accessor(std::as_bytes(std::span(values)), values.size(), type, is_index);
    };
    Json mesh{{"name", name}};
    for (const auto& [material, primitive] : primitives) {
        if (primitive.indices.empty()) continue;
        const size_t positions = accessor(primitive.positions, "VEC3");
        for (size_t axis = 0; axis < 3; ++axis) {
            const auto [low, high] =
                std::minmax_element(primitive.positions.begin(), primitive.positions.end(),
                                    [&](const auto& a, const auto& b) { return a[axis] < b[axis]; });
            json_["accessors"][positions]["min"].push_back((*low)[axis]);
            json_["accessors"][positions]["max"].push_back((*high)[axis]);
        }
        Json attributes{{"POSITION", positions}, {"NORMAL", accessor(primitive.normals, "VEC3")}};
        if (!primitive.uvs.empty()) attributes["TEXCOORD_0"] = accessor(primitive.uvs, "VEC2");
        if (!primitive.colors.empty()) attributes["COLOR_0"] = accessor(primitive.colors, "VEC3");
        mesh["primitives"].push_back({{"attributes", std::move(attributes)},
                                      {"indices", accessor(primitive.indices, "SCALAR", true)},
                                      {"material", material_index(material, color_of)}});
    }
    if (!mesh.contains("primitives")) return;
    const size_t index = add("meshes", std::move(mesh));
    scene_["nodes"].push_back(add("nodes", {{"name", name}, {"mesh", index}}));
}

void Gltf::write(const Path& path) && {
    json_["scene"] = add("scenes", std::move(scene_));
    if (!buffer_.empty()) add("buffers", {{"byteLength", buffer_.size()}});
    write_container(path, to_text(json_), buffer_);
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
