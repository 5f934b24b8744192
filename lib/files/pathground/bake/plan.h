#pragma once

#include "pathground/bake/bake.h"
#include "pathground/bake/overwriting.h"

namespace pathground {

/// Where one map's bake goes, and in what form.
struct Output {
    size_t terrain = 0;
    Path path;
    MapInfo info;
    bool in_place = false;
    /// What lies at `path` now, if that is another file than the input, and a bake on the same grid.
    std::shared_ptr<const LastBake> last;
    std::optional<Path> size_file;  ///< Unreal's, if it is to be written.
};

/// The settings and road options that a command works with.
struct Recipe {
    Settings settings;
    RoadOptions road_options;
    bool keep_type = false;
    std::vector<std::string> remembered;  ///< What of it is a last bake's, and not the default.
};

/// Calls `visit(flag, member)` for each of the road options.
template <class Visit>
void each_road_flag(const Visit& visit) {
    visit("--tier", &RoadOptions::tier);
    visit("--tier-field", &RoadOptions::tier_field);
    visit("--width-field", &RoadOptions::width_field);
    visit("--roads-crs", &RoadOptions::crs);
    visit("--groups", &RoadOptions::groups);
    visit("--layers", &RoadOptions::layers);
    visit("--drape", &RoadOptions::drape);
    visit("--z-nodata", &RoadOptions::z_no_data);
}

Recipe recipe_for(const BakeRequest& request, const MapStore& input);

/// A bake's recipe, with the changes that are wanted now.
Recipe recipe_of(const Manifest& last, const Overrides& overrides);

/// All that a request comes to, given its input. Nothing changes it once it is resolved.
struct Plan {
    Recipe recipe;
    std::vector<Output> outputs;  ///< Rising by terrain.
    Window area;                  ///< The texels that they cover.
};

/// Fails if carrying the request out would lose anything, or write what an engine cannot take.
Plan resolve_plan(const BakeRequest& request, const Recipe& recipe, const MapStore& input);

/// The file that a request's lock is named for, and whether that is a whole folder.
std::pair<Path, bool> subject_of(const BakeRequest& request);

/// Fails if one of `extras` is a file that the bake reads or writes, or one that it may not replace.
void require_free_extras(const BakeRequest& request, const MapStore& input, const Plan& plan,
                         const std::vector<Path>& extras);

}  // namespace pathground
