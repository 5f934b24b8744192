#pragma once

#include "pathground/profile/survey.h"

/// The third stage of a design: every height.
namespace pathground {

/// An alignment's surface, by station. It is empty for one that is left out.
struct Profile {
    std::vector<double> height;  ///< At the centre.
    std::vector<double> tilt;    ///< Rise toward the left edge, per metre.
    /// Where an authored road was laid onto another surface, and so may be cut back to it.
    std::vector<StationRange> laid;

    bool empty() const { return height.empty(); }
};

/// The heights with the least cost, for each alignment. docs/design.md gives the objective.
std::vector<Profile> solve_profiles(const Layout& layout, const Survey& survey, const Site& site);

/// The height of a surface, continued flat beyond its edges and ends.
double surface_height(const Alignment& alignment, const Profile& profile, const Place& place);

}  // namespace pathground
