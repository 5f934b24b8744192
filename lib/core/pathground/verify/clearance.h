#pragma once

#include <map>
#include <span>

#include "pathground/core/box_index.h"
#include "pathground/core/footprint.h"
#include "pathground/core/grid.h"

/// Measures the promise. It shares no code with the conformer, and works another way: where that walks the
/// surface's sides, this clips each of its triangles to each ground triangle.
namespace pathground {

/// Why a piece of road is not held to the promise.
enum class Exemption : uint8_t { none, tunnel, protected_ground, no_data };

struct Clearance {
    double metres = infinity;  ///< Of the surface over the ground; not measured for a tunnel or no data.
    Vec2 at;

    friend auto operator<=>(const Clearance&, const Clearance&) = default;
};

/// The least clearance of each footprint, by its index, apart for each exemption.
using Clearances = std::map<std::pair<size_t, Exemption>, Clearance>;

/// Square metres of road in plan, and how many of them lie under the ground. Each is the mean of the two
/// diagonals.
struct Burial {
    double whole = 0, buried = 0;
};

struct Gauging {
    Clearances clearances;
    std::map<size_t, Burial> burials;  ///< By footprint.
};

class Gauge {
public:
    /// The footprints must outlive it.
    Gauge(std::span<const Footprint> footprints, const Grid& grid);

    /// Whether any surface lies over the cells whose first corner is in `window`, if they are up to `stride`
    /// texels wide.
    bool reaches(const Window& window, int stride = 1) const;

    /// Measures those cells of a coarse grid, under both diagonals. `ground` holds all their corners.
    Gauging measure(const Window& window, const Heights& ground, const CoarseGrid& coarse) const;
    /// The same for the ground's own cells.
    Gauging measure(const Window& window, const Heights& ground) const {
        return measure(window, ground, {0, 0, grid_.cols, grid_.rows});
    }

private:
    struct Batch {
        size_t footprint, first, end;
    };

    Box area_of(const Window& window, int stride) const;

    std::span<const Footprint> footprints_;
    Grid grid_;
    std::vector<Batch> batches_;
    BoxIndex index_;
};

}  // namespace pathground
