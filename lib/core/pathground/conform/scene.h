#pragma once

#include <span>

#include "pathground/conform/outline.h"
#include "pathground/core/box_index.h"

namespace pathground {

/// A triangle of a footprint.
struct Facet {
    std::array<Vec3, 3> corners;  ///< Column, row and height.
    const Footprint* footprint;
    Sides sides;
};

/// A short piece of a footprint's outline.
struct RimEdge {
    Vec3 from, to;
    const Footprint* footprint;
    std::array<bool, 2> runs_on;  ///< As for a RimSide.
    BankSlopes slopes;
};

/// Texels over which lowering for a `lod` is spread, round each sample that is drawn.
inline int lod_spread(int lod) { return (3 << lod) / 2; }

/// Texels of base height that conforming needs around a window: one ring to lower the window's own border,
/// and one more to measure the cells along it. With a `lod`, also a spread and a coarse cell.
inline int halo_for(int lod) { return 2 + (lod > 0 ? lod_spread(lod) + (1 << lod) : 0); }

/// Footprints, binned so that the part near any window is found at once. The footprints must outlive it.
class Scene {
public:
    /// Coarse samples are counted from the first of each of the `terrains`. With none, the grid is one.
    Scene(std::vector<const Footprint*> footprints, const Grid& grid, std::vector<Window> terrains = {});
    Scene(std::span<const Footprint> footprints, const Grid& grid, std::vector<Window> terrains = {});

    const Grid& grid() const { return grid_; }
    const std::vector<Window>& terrains() const { return terrains_; }
    int halo() const { return halo_; }
    /// The window that conforming another takes base heights for.
    Window padded(const Window& window) const { return overlap(grid_.window(), window.grown(halo_)); }

    /// The facets that may overlap `area`, and the rim that can reach it. Their order depends on the geometry
    /// alone.
    std::vector<Facet> facets_in(const Box& area) const;
    std::vector<RimEdge> rim_near(const Box& area) const;

    /// A hash of all that can affect a window, and 0 if that is nothing. While it and the base heights stay
    /// the same, so does the conformed window.
    uint64_t fingerprint(const Window& window) const;

    /// The texels, in and around `window`, whose base heights conforming it can depend on.
    std::vector<Window> needs(const Window& window) const;

private:
    /// Consecutive triangles or rim edges of one footprint that lie close together.
    struct Run {
        uint64_t hash;
        uint32_t footprint, first, count;
        bool is_rim;
    };

    std::vector<std::pair<Run, Box>> runs_of(uint32_t id) const;
    std::vector<Run> runs_near(const Box& area, bool is_rim) const;

    Grid grid_;
    std::vector<Window> terrains_;
    int halo_ = halo_for(0);
    std::vector<const Footprint*> footprints_;
    std::vector<Outline> outlines_;
    std::vector<Run> runs_;
    BoxIndex index_;  // Of each run's reach.
};

}  // namespace pathground
