#pragma once

#include "pathground/evidence/regions.h"

namespace pathground {

/// Sums of squared second differences at one stride. Whichever of the first three is least tells what was
/// done.
struct Roughness {
    double stencils = 0;
    double sculpted = 0;  ///< Of now - after.
    double replaced = 0;  ///< Of now - before.
    double levelled = 0;  ///< Of now.
    double imprint = 0, before = 0, after = 0;
};

/// What is known of a patch: edited texels that connect.
struct Patch {
    size_t texels = 0;
    size_t at_base = 0, at_baked = 0;  ///< Texels that match, but in too thin a line to count alone.
    std::array<int, 2> first{};        ///< The column and row of one of them.
    std::array<Roughness, strides.size()> roughness;
    /// Whether some part of it, taken alone, plainly still holds the imprint, or plainly does not.
    bool has_standing_part = false, has_wiped_part = false;
    size_t baked_neighbours = 0, wiped_neighbours = 0;
    double largest_move = 0,
           moves_at_baked = 0;  ///< Metres, the second summed over its contacts with baked ground.
    size_t seamless_neighbours =
        0;  ///< Those with wiped ground where taking the imprint out would leave a step.

    // A soft brush leaves a ring that has gone only part of the way to a level, or back to the base.
    size_t soft_level_neighbours = 0, hard_level_neighbours = 0, soft_base_neighbours = 0,
           hard_base_neighbours = 0;
    double lowest_level = infinity, highest_level = -infinity;  ///< Of the sites that it touches.
    double highest_raised = -infinity, lowest_lowered = infinity;
    bool strays_from_base = false;  ///< Some texel is not between its baked height and its base.

    void add(const Patch& other);
};

/// The parts of patches that lie in one square.
struct Pieces {
    Tile<uint32_t> numbers;  ///< One more than the index of each texel's piece; 0 for none.
    std::vector<Patch> list;
};

/// `levels` and `fates` reach well past `square`.
Pieces find_pieces(const Window& square, const Levels& levels, const Tile<Fate>& fates,
                   const Precision& precision);

/// What an edit did to the imprint in a patch.
enum class Reading : uint8_t {
    sculpted,           ///< It still stands, with the edit on top.
    wiped,              ///< It is gone, and the ground is all base.
    fades_to_level,     ///< It is gone as far as the ground has moved toward a site beside it.
    fades_to_base,      ///< The same, toward the base.
    fades_by_distance,  ///< It is gone beside wiped ground, and nothing shows how far on from there.
    unclear
};

/// With `must_decide`, the result is never unclear.
Reading read_patch(const Patch& patch, const Precision& precision, bool must_decide);

}  // namespace pathground
