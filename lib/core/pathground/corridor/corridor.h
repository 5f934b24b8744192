#pragma once

#include "pathground/profile/profile.h"
#include "pathground/roads/centerline.h"

/// The fourth stage of a design: each road in space, by itself.
namespace pathground {

/// A cross-section with its heights. Its place in plan is its station's.
struct Section {
    size_t station = 0;
    double height = 0;             ///< At the centre.
    std::array<double, 2> edge{};  ///< By Side.
    BankSlopes slopes;
    bool is_crowned = false;  ///< Its centre stands over the line between its edges.
};

/// As few sections as the road's curves and twists allow. There is one at each junction, at each change of
/// road or role, and at each end of a shared stretch. It is empty for a road that is not built.
struct Corridor {
    std::vector<Section> sections;
    std::vector<StationRange> laid;  ///< As in its Profile.
};

std::vector<Corridor> build_corridors(const Layout& layout, const Survey& survey,
                                      const std::vector<Profile>& profiles, const Site& site);

/// One line for each stretch of each road, through its junctions.
std::vector<Centerline> centerlines_of(const Alignment& alignment, const Profile& profile,
                                       const Corridor& corridor);

/// The side of the squares of a fixed lattice, in each of which a corridor starts afresh with a section.
inline constexpr double corridor_square = 64;

}  // namespace pathground
