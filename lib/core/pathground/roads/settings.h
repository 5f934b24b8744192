#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "pathground/core/footprint.h"

namespace pathground {

/// A band beside a road.
struct Strip {
    double width = 0;
    double rise = 0;       ///< From its inner edge to its outer.
    std::string material;  ///< Empty: it is no surface, and only shapes the ground.

    friend bool operator==(const Strip&, const Strip&) = default;
};

/// Strips, outward from a road's edge.
using Verge = std::vector<Strip>;

/// The sides of a road that a retaining wall holds, as it is drawn.
struct Walls {
    bool left = false, right = false;

    friend bool operator==(const Walls&, const Walls&) = default;
};

/// How a kind of road is built. Lengths are metres, grades are rise over run, and banks are degrees.
struct Tier {
    double width = 7;
    Earthworks earthworks;
    double smoothing = 0.5;  ///< 0 hugs the land; 1 runs straight from junction to junction.
    double max_grade = 0.12;
    double max_depth = 8;  ///< The deepest cut or highest fill that holding the grade may take.
    double max_bank = 3;
    double headroom = 5;
    std::string material = "asphalt";
    double speed = 50;  ///< In km/h. It sets the radius of crests and sags, and the bank.
    /// How far a rounded corner may stray from its line. Unless it is set, half the width.
    std::optional<double> max_offset;
    double priority = 3;      ///< Where two meet, the greater keeps its line.
    bool auto_spans = false;  ///< It takes a bridge or a tunnel where `max_depth` would not hold its grade.
    std::optional<double> sea_level;  ///< A height that it stays above, if it is draped.
    bool river = false;               ///< It is water, which only cuts, and runs downhill as it is drawn.
    double depth = 1;                 ///< Of a river's bed under its water.

    double crown = 0;  ///< The fall from its centre to each edge, per metre.
    Verge verge;
    std::optional<Verge> verge_left, verge_right;  ///< In place of `verge`.
    Walls wall;
    int lod = 0;  ///< The promise also holds on ground drawn from every 2nd, up to every 2^lod-th, sample.

    friend bool operator==(const Tier&, const Tier&) = default;
};

/// What a value of OpenStreetMap's `highway` tag or of --tier-field stands for, or any tag as "key=value".
struct RoadClass {
    std::string tier;  ///< Empty: such lines are not built.
    double width = 0;  ///< 0: the tier's.
    /// Other settings in place of the tier's, by their keys. Each value is JSON text.
    std::map<std::string, std::string> settings;
};

using Color = std::array<uint8_t, 3>;

/// The colour of the ground from `height` metres up.
struct PaletteStop {
    double height = 0;
    Color color{};
};

struct Settings {
    double bed = 0.05;  ///< The least height of a road over the ground.
    double headroom = 5;
    std::optional<double> sea_level;  ///< When settings are read, these two are given to each tier.
    std::map<std::string, Tier> tiers;
    std::map<std::string, RoadClass> classes;
    std::map<std::string, Color> materials;
    std::vector<PaletteStop> palette;    ///< Rising. Empty: a natural one, spread over the map's range.
    std::optional<double> palette_band;  ///< Metres of height over which one colour fades to the next.
};

/// How roads are to be read.
struct RoadOptions {
    std::string tier = "road";  ///< For roads that name no tier and no class.
    std::string tier_field, width_field;
    std::string crs;     ///< Overrides what a GIS file says or leaves unsaid.
    std::string groups;  ///< Patterns, split by commas, for the OBJ groups to use. Empty: all.
    std::string layers;  ///< The same for the layers of a GIS file.
    bool drape = false;
    std::vector<double> z_no_data;

    friend bool operator==(const RoadOptions&, const RoadOptions&) = default;
};

Settings default_settings();

/// The defaults, with whatever a JSON text of settings gives in their place. An unknown key is an error.
Settings parse_settings(std::string_view json);

/// The tier called `name`, in any letter case. An unknown name is an error that suggests the nearest.
const Tier& find_tier(const Settings& settings, std::string_view name);

/// The default tier of a name, or else what a new one starts as.
const Tier& usual_tier(const std::string& name);

}  // namespace pathground
