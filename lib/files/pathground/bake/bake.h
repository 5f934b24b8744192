#pragma once

#include <set>
#include <span>

#include "pathground/core/error.h"
#include "pathground/options.h"

/// The commands, on files.
namespace pathground {

/// The files that a bake writes besides the map, its diff and its restore file. Empty: not wanted.
struct Extras {
    Path report, mesh, centerlines, masks, colormap, holes, edges, distance;
};

struct BakeRequest {
    Path input, output;  ///< Both maps, or both folders of tiles. They may be the same.
    std::vector<Path> roads;
    Path config;  ///< Where the settings came from, so that no output replaces it.
    Path only;    ///< The one tile of a folder to bake.
    Settings settings = default_settings();
    RoadOptions road_options;
    /// If the input is a bake, take its settings, road options and `keep_type` in place of these.
    bool remember = false;
    Overrides overrides;
    OpenOptions open;
    Extras extras;
    bool overwrite = false, keep_type = false;
    int tile = 256;  ///< The side of the squares that are conformed at once, and reported as changed.
    /// On a map of more texels, a block that no road reaches is never decoded, and is known only by the hash
    /// of its compressed bytes. A smaller map can afford to tell a recompressed block from an edited one.
    uint64_t most_texels_decoded = 32'000'000;
    Progress progress;
    Path project;  ///< Where the request came from, or is to be saved, so that no output replaces it.
    bool only_checks = false;  ///< Change no file, and list those that would change.
};

/// What an engine must be told, for the terrain and a .glb to lie together.
struct ImportSettings {
    std::optional<Engine> engine;
    Grid grid;
    std::optional<std::array<double, 2>>
        height_range;        ///< The metres of samples 0 and 65535, if it has those.
    double height_span = 0;  ///< Metres in 65,536 steps.
    bool flip = false;       ///< The rows must be reversed.
    Vec3 position,
        mesh_position;  ///< Of the terrain's corner, and of the mesh, in the engine's axes and units.
};

/// Heights are metres, and volumes cubic metres.
struct BakeTotals {
    uint64_t changed_texels = 0;
    double cut = 0, fill = 0;
    double clearance = infinity;  ///< The least height of a surface over the ground.
    double edge_gap = 0;          ///< The largest height of an outline over the ground.
};

struct BakeResult {
    Frame frame;
    std::vector<std::string> terrains;  ///< Their names as written.
    size_t roads = 0, junctions = 0;
    size_t default_tiers = 0, default_widths = 0, skipped = 0, unread_values = 0;
    double length = 0;
    BakeTotals measures;
    std::vector<Warning> warnings;
    /// Since the output's last bake. Found only if a report is asked for.
    std::set<ChangedTile> changed_tiles;
    size_t blocks = 0, blocks_kept = 0;  ///< All, and those taken over from the last bake.
    uint64_t undeclared_voids = 0;       ///< In the blocks that were decoded.
    bool wrote_maps = false, made_finer = false;
    std::string default_tier;
    std::vector<std::string> remembered;  ///< What was taken from the last bake, and is not the default.
    std::vector<std::string> damaged;     ///< Sections of restore files, which were made again.
    ImportSettings import_settings;
    std::string inherited_flags;  ///< JSON: the flags that would stand in for a baked input's memory.
    std::vector<Path> outdated;   ///< With `only_checks`, the files that are missing or would change.
};

/// Bakes roads into a map, or a folder of maps, on disk. All of the outputs appear together, or none does.
/// It throws an Error for bad input, and for any output that would replace what cannot be made again.
BakeResult bake(const BakeRequest& request);

struct ResampleRequest {
    std::vector<Path> models;
    Path output;
    Vec2 center;  ///< Longitude and latitude.
    std::array<int, 2> size{};
    double cell = 1;
    std::string crs;                    ///< Empty: a projection in true metres round the centre.
    std::optional<Engine> engine;       ///< That must take the size.
    std::optional<double> height_unit;  ///< Of the models, in metres, in place of what they say.
    std::optional<Encoding> encoding;
    bool overwrite = false;
    Progress progress;
};

struct ResampleResult {
    double lowest = infinity, highest = -infinity;
    uint64_t filled = 0;  ///< The level's texels that lie over voids.
    uint64_t spikes = 0;  ///< The models' texels, in and near the level, that were taken out.
};

/// Makes the unbaked ground of a level, as a GeoTIFF in metres, from elevation models.
ResampleResult resample(const ResampleRequest& request);

struct RestoreRequest {
    Path baked;   ///< A map, or a folder of tiles.
    Path output;  ///< Empty: in place, and the diff and restore files go.
    OpenOptions open;
    bool overwrite = false;
    Progress progress;
};

struct RestoreResult {
    size_t maps = 0;
    uint64_t texels = 0;
    bool kept_edits = false;   ///< The map was edited after its bake, and those edits are still in it.
    bool stays_finer = false;  ///< The edits do not fit the map's original sample type.
    std::vector<std::string> damaged;  ///< Sections of restore files. No height is in them.
};

/// Gives back every height that a bake changed, and keeps what was sculpted since.
RestoreResult restore(const RestoreRequest& request);

/// The maps in `folder` that have a restore file, by name.
std::vector<Path> find_bakes(const Path& folder, const Path& history);

struct StatusRequest {
    Path baked;
    std::vector<Path> roads;  ///< Empty: the roads are not compared.
    OpenOptions open;
    Overrides overrides;  ///< From what the bake remembered to what is wanted now.
};

struct Status {
    struct Ground {
        std::string terrain;
        Window window;  ///< In the terrain's texels.
        Box area;       ///< In plan.
    };
    struct Road {
        std::string id;
        const char* change;  ///< "added", "removed" or "changed".
        Vec2 at;
    };

    Frame frame;
    std::vector<Ground> ground;
    std::vector<Road> roads;
    /// Such as "tiers.road.width", and "revision" if this pathground would design or conform otherwise.
    std::vector<std::string> settings;
    std::vector<std::string> damaged;  ///< Sections of restore files.
    std::vector<Path> inputs;          ///< Every file that was read.

    bool is_stale() const {
        return !ground.empty() || !roads.empty() || !settings.empty() || !damaged.empty();
    }
};

/// What has changed since a map, or a folder of maps, was baked.
Status status(const StatusRequest& request);

struct VerifyRequest {
    Path baked;
    Path surface;  ///< An OBJ. Empty: the surfaces of the bake.
    std::string groups;
    std::optional<double> bed;  ///< Else the bake's.
    OpenOptions open;
    Progress progress;
    std::optional<int> lod;   ///< To hold every road but a trail to. Else each is held to its own.
    int levels_measured = 0;  ///< The levels up to this are measured, even if no road is held to them.
};

struct Verification {
    struct Finding {
        std::string road;
        double clearance = 0;   ///< In metres.
        Vec2 at;                ///< In plan.
        std::string exemption;  ///< "tunnel", "protected" or "no_data". Empty for a failure.
        int lod = 0;
    };
    /// The ground as it is drawn from every 2^n-th sample. Trails count only at level 0, or up to their own
    /// `lod`.
    struct Level {
        double least_clearance = infinity;
        double buried = 0;  ///< The share of the roads' area.
    };

    Frame frame;
    double bed = 0;
    double least_clearance = infinity;  ///< Infinite if no road lies over the ground.
    std::vector<Finding> failures;      ///< The worst place of each road in each block, worst first.
    std::vector<Finding> exempt;        ///< One for each road and reason.
    std::vector<Level> levels;          ///< From 0.
    std::vector<Path> inputs;           ///< Every file that was read.
};

/// Measures a map, or a folder of maps, as it is written.
Verification verify(const VerifyRequest& request);

/// In the user's unit of height; unknown where there is no data.
struct SampledHeight {
    double base = unknown, now = unknown;
};

/// Bilinear heights at places in the user's coordinates, clamped at the map's border.
std::vector<SampledHeight> sample(const Path& baked, std::span<const Vec2> places,
                                  const OpenOptions& options);
/// The same at the places in a CSV file.
std::vector<SampledHeight> sample_points(const Path& baked, const Path& points, const OpenOptions& options);

struct PreviewRequest {
    Path baked, picture;
    /// In the user's coordinates: two opposite corners, or a centre and a side in metres. Empty: the whole
    /// map.
    std::vector<double> window;
    OpenOptions open;
    Progress progress;
    bool overwrite = false;
    std::string road;  ///< If it is given, the picture is that road's long section.
};

/// Draws a bake as a PNG, or as a scene in a .glb. Memory follows the picture, and not the map.
void preview(const PreviewRequest& request);

}  // namespace pathground
