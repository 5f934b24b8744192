#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "pathground/core/frame.h"
#include "pathground/ground/edits.h"
#include "pathground/roads/settings.h"

/// What the commands are asked, as plain values.
namespace pathground {

using Path = std::filesystem::path;

enum class Engine : uint8_t { unity, unreal, terrain3d };

inline const char* name_of(Engine engine) {
    return engine == Engine::unity ? "unity" : engine == Engine::unreal ? "unreal" : "terrain3d";
}

/// How a picture's colours stand for heights.
enum class Encoding : uint8_t { mapbox, terrarium };

/// What a heightmap file cannot say for itself. Whatever is not given is taken from its restore file.
struct MapFlags {
    std::optional<std::array<int, 2>> size;
    std::optional<double> cell;
    /// Of the first sample: two or three numbers, in the axes and units of `axes`. Its height is added to
    /// all.
    std::vector<double> origin;
    std::optional<std::array<double, 2>> height_range;
    std::optional<bool> big_endian, flip_y;
    std::optional<Engine> engine;
    std::optional<double> z_scale;  ///< Unreal's.
    std::optional<Axes> axes;
    std::optional<double> height_unit;  ///< In metres.
    std::optional<bool> abutting;       ///< Named tiles share no border texels.
    std::optional<Encoding> encoding;
    /// For a map with no CRS: the longitude and latitude of its middle, and the CRS of its coordinates.
    std::optional<Vec2> center;
    std::optional<std::string> crs;
    bool auto_range = false;  ///< A bake chooses the range of a 16-bit output.
};

struct OpenOptions {
    MapFlags map;
    Path history;  ///< The folder of restore files. Empty: beside each map.
    Edits edits = Edits::judge;
    bool forgets_flags = false;  ///< A baked map is read by `map` alone, and not also by its last bake's.
};

/// Changes to the settings and road options that a command would otherwise use.
struct Overrides {
    std::optional<Settings> settings;  ///< In place of all of them.
    std::optional<double> bed;
    std::function<void(RoadOptions&)> road_options;
    std::optional<int> lod;  ///< For every tier but `trail`.
};

/// Told how far a long step has come. It is called from one thread at a time.
using Progress = std::function<void(const char* step, size_t done, size_t total)>;

}  // namespace pathground
