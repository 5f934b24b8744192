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

class Gauge {
public:
    /// The footprints must outlive it.
    Gauge(std::span<const Footprint> footprints, const Grid& grid);

    /// Whether any surface lies over the cells whose first corner is in `window`.
    bool reaches(const Window& window) const;

    /// Measures those cells, under both diagonals. `ground` holds the window and one more row and column.
    Clearances measure(const Window& window, const Heights& ground) const;

private:
    struct Batch {
        size_t footprint, first, end;
    };

    Box area_of(const Window& window) const;

    std::span<const Footprint> footprints_;
    Grid grid_;
    std::vector<Batch> batches_;
    BoxIndex index_;
};

}  // namespace pathground
