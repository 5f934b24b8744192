#pragma once

#include <string>

#include "pathground/core/grid.h"
#include "pathground/roads/network.h"
#include "pathground/system/posix.h"

/// Seeded worlds for tests, benchmarks and the sample: fractal ground, and a connected, winding network in
/// all four tiers. The same seed gives the same world on any machine.
namespace pathground::worlds {

/// SplitMix64. The standard library's distributions differ from one implementation to the next.
class Random {
public:
    explicit Random(uint64_t seed) : state_(seed) {}

    uint64_t next();
    double between(double low, double high) {
        return mix(low, high, static_cast<double>(next() >> 11U) * 0x1p-53);
    }
    size_t below(size_t count) { return next() % count; }

private:
    uint64_t state_;
};

struct Recipe {
    uint64_t seed = 1;
    int size = 1025;  ///< Texels on a side.
    double cell = 1;
    double relief = 60;  ///< Metres from a usual valley to a usual ridge, a kilometre away.
    double kilometres = 8;
    double extent = 0;  ///< The side of the square that the roads cover, in metres. 0: the map's.
    double point_spacing = 10;

    Grid grid() const { return {size, size, {cell, cell}}; }
};

/// Heights that Float32 holds exactly, between 0 and `5 * relief`.
Heights ground(const Recipe& recipe, const Window& window);

/// In plan, with default settings.
Network roads(const Recipe& recipe);

/// Where the files put texel (0, 0), in UTM zone 33 north. Rows run south.
inline constexpr Vec2 utm_origin{500000.5, 5199999.5};

/// Writes the ground as a tiled Float32 GeoTIFF, a block at a time.
void write_ground(const Recipe& recipe, const Path& path);
std::string geojson(const Network& network);

}  // namespace pathground::worlds
