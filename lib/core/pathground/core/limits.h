#pragma once

#include <cstdint>

/// What pathground refuses to take. docs/limits.md lists the same figures.
namespace pathground::limits {

inline constexpr uint64_t text_file_bytes = 512ULL << 20U;
inline constexpr uint64_t unzipped_bytes = 4096ULL << 20U;
inline constexpr int json_depth = 64;
inline constexpr uint64_t points = 20'000'000;
inline constexpr double coordinate = 1e10;
/// Metres of road, or of mesh outline, on the map.
inline constexpr double length = 15'000'000;
/// Places where roads meet, counted for each pair of roads.
inline constexpr uint64_t meetings = 2'000'000;

/// Nodes at which three or more arms meet.
inline constexpr uint64_t junctions = 150'000;
/// Metres, for widths, radii, shoulders and falloffs.
inline constexpr double width = 1000;
/// Metres. Where widths are centimetres, a smaller one was meant as metres.
inline constexpr double narrowest_in_centimetres = 0.2;
inline constexpr double bank = 80;
inline constexpr double priority = 1000;
inline constexpr double bed = 100;
inline constexpr int lod = 6;
/// Strips in one verge.
inline constexpr uint64_t strips = 32;
/// On one side of an OpenDRIVE road.
inline constexpr uint64_t lanes = 100;
/// Metres between an authored road and the ground, outside bridges and tunnels.
inline constexpr double height_over_ground = 100;
inline constexpr int map_side = 262'144;
/// Of one that is resampled.
inline constexpr int level_side = 32'769;
/// Texels of a PNG or EXR, or of one strip or tile of a TIFF, which are decoded whole.
inline constexpr uint64_t decoded_texels = 16'385ULL * 16'385ULL;
inline constexpr double smallest_cell = 0.001;
inline constexpr double largest_cell = 100'000;

}  // namespace pathground::limits
