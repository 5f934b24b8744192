#pragma once

#include <map>

#include "pathground/core/json.h"
#include "pathground/core/samples.h"
#include "pathground/options.h"
#include "pathground/roads/settings.h"

/// Binary glTF, as it is built up and written.
namespace pathground {

struct Primitive {
    std::vector<std::array<float, 3>> positions, normals;
    std::vector<std::array<float, 3>> colors;  ///< Linear. Empty, or one for each position.
    std::vector<std::array<float, 2>> uvs;     ///< The same.
    std::vector<uint32_t> indices;
};

/// A colour's channel from 0 to 255, as glTF has it.
inline double linear_light(double channel) { return std::pow(channel / 255, 2.2); }

class Gltf {
public:
    /// `origin` is that of the scene, in the map's coordinates.
    explicit Gltf(Vec2 origin);

    /// Adds a node with a mesh, whose primitives are by their materials' names. `color_of` gives a new one's
    /// colour.
    void add_node(const std::string& name, const std::map<std::string, Primitive>& primitives,
                  const std::function<Color(const std::string&)>& color_of);

    void write(const Path& path) &&;

private:
    size_t add(const char* list, Json entry);
    size_t add_accessor(ByteView bytes, size_t count, const char* type, bool is_index);
    size_t material_index(const std::string& name, const std::function<Color(const std::string&)>& color_of);

    Json json_, scene_;
    Bytes buffer_;
    std::map<std::string, size_t> materials_;
};

/// Whether a file is one that a Gltf wrote.
bool is_our_glb(const Path& path);

}  // namespace pathground
