#pragma once

#include <map>
#include <string>
#include <vector>

#include "pathground/core/footprint.h"

namespace pathground {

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
    double max_offset =
        unknown;  ///< How far a rounded corner may stray from its line. Unknown: half the width.
};

/// What a value of OpenStreetMap's `highway` tag, or of --tier-field, stands for.
struct RoadClass {
    std::string tier;  ///< Empty: such lines are not built.
    double width = 0;  ///< 0: the tier's.
    /// Other settings in place of the tier's, by their keys.
    std::map<std::string, double> numbers;
    std::string material;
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

/// 0 for the tier that gives way to no other: the widest, and of two as wide, the gentler.
int rank_of(const Settings& settings, const Tier& tier);

}  // namespace pathground
