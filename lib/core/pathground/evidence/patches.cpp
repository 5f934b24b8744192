#include "pathground/evidence/patches.h"

#include <map>
#include <utility>

namespace pathground {

namespace {

using Scales = std::array<Roughness, strides.size()>;

/// A patch is also judged in squares of this side, so that one part cannot outvote another.
constexpr int part_side = 16;

void add(Scales& to, const Scales& more) {
    for (size_t k = 0; k < to.size(); ++k)
        for (const auto sum :
             {&Roughness::stencils, &Roughness::sculpted, &Roughness::replaced, &Roughness::levelled,
              &Roughness::imprint, &Roughness::before, &Roughness::after})
            to[k].*sum += more[k].*sum;
}

/// What rounding alone adds to a sum: three heights, weighted 1, -2 and 1, each off by up to the noise.
double rounding_in(const Roughness& sums, const Precision& precision) {
    return sums.stencils * 2 * precision.noise() * precision.noise();
}

/// Stencils overlap, the longer ones more, so this many of them say something of their own.
double independent(const Roughness& sums, size_t scale) {
    return sums.stencils / static_cast<double>(directions.size() * strides[scale] * strides[scale]);
}

enum class Fit : uint8_t { better, worse, tie };

/// Compares another reading's roughness with sculpting's. The shortest stride that tells them apart decides.
Fit compare(const Scales& scales, double Roughness::*other, const Precision& precision) {
    for (size_t k = 0; k < scales.size() && scales[k].stencils > 0; ++k) {
        const Roughness& sums = scales[k];
        const double rounding = rounding_in(sums, precision);
        // A small hill can mirror a bank by chance, so the fewer the stencils, the closer the match must be.
        const double margin = 6 * std::pow(10, 20 / independent(sums, k));
        if (sums.sculpted > margin * (sums.*other + rounding / 8)) return Fit::better;
        // No hill mirrors it to the last step, over more than a texel or two.
        if (independent(sums, k) >= 4 && sums.*other <= rounding / 4 && sums.sculpted > 30 * rounding)
            return Fit::better;
        if (sums.*other > 1.5 * sums.sculpted + rounding) return Fit::worse;
    }
    return Fit::tie;
}

/// How far an edit has gone toward another reading, from 0 to 1, by least squares. `apart` is the roughness
/// of the difference between the two.
double share_lost(const Roughness& sums, double Roughness::*other, double Roughness::*apart) {
    return sums.*apart > 0 ? (sums.sculpted + sums.*apart - sums.*other) / (2 * sums.*apart) : 0;
}

/// The share of the imprint that is gone at the longest stride, or 0 if chance could explain the loss.
double sure_loss(const Patch& patch, double Roughness::*other, double Roughness::*apart,
                 const Precision& precision) {
    // The share of its roughness that a hill has in common with a road by chance falls as the patch grows,
    // and stays under this many texels' worth.
    constexpr double chance_texels = 600;
    const auto explained = [&](const Roughness& sums) {
        return std::pow(share_lost(sums, other, apart), 2) * sums.*apart / sums.sculpted;
    };
    const Roughness &finest = patch.roughness[0], &second = patch.roughness[1], &third = patch.roughness[2];
    // A blend of two maps leaves a fainter copy of the imprint, true in every detail.
    if (static_cast<double>(patch.texels) > chance_texels && explained(finest) > 0.9)
        return share_lost(finest, other, apart);

    // An edit as smooth as a hill is up to 16 times as rough at twice the stride. It can match the broad
    // shape of a road by chance, so it must match the fine one too, and closely if it dies away at its foot
    // as a hill does. Where noise hides the fine shape, such an edit must have taken the whole imprint at
    // every stride.
    const bool is_smooth = third.sculpted * second.stencils > 7 * second.sculpted * third.stencils;
    const bool has_a_foot =
        10 * patch.moves_at_baked < patch.largest_move * static_cast<double>(patch.baked_neighbours);
    if (is_smooth && finest.sculpted < (has_a_foot ? 5 : 1.5) * finest.*other) return 0;

    bool is_sure = false;
    double loss = 0;
    for (const Roughness& sums : patch.roughness) {
        if (4 * sums.stencils < patch.roughness[0].stencils ||
            sums.*apart <= 4 * rounding_in(sums, precision))
            continue;
        loss = share_lost(sums, other, apart);
        if (has_a_foot && std::abs(loss - 1) > 1.0 / 3) return 0;
        is_sure =
            is_sure || (loss > 0 && explained(sums) * static_cast<double>(patch.texels) > chance_texels);
    }
    return is_sure ? loss : 0;
}

/// Whether the ground is now far smoother than it ever was, as after a ramp or a smoothing brush.
bool is_planed(const Scales& scales, const Precision& precision) {
    return std::all_of(scales.begin(), scales.end(), [&](const Roughness& sums) {
        return sums.levelled <= sums.before / 10 + rounding_in(sums, precision);
    });
}

bool fades_to_level(const Patch& patch, const Precision& precision) {
    return patch.soft_level_neighbours > patch.hard_level_neighbours &&
           patch.lowest_level == patch.highest_level &&
           patch.highest_raised <= patch.highest_level + precision.tolerance &&
           patch.lowest_lowered >= patch.lowest_level - precision.tolerance;
}

void add_stencils(size_t i, const Levels& levels, const Tile<Fate>& fates, Scales& scales) {
    each_stencil(fates.window, i, [&](size_t k, size_t a, size_t b) {
        if (fates.values[a] != Fate::edited || fates.values[b] != Fate::edited) return;
        const auto bend = [&](const Heights& of) { return of.values[a] - 2 * of.values[i] + of.values[b]; };
        const double before = bend(levels.before), after = bend(levels.after), now = bend(levels.now);
        Roughness& sums = scales[k];
        ++sums.stencils;
        sums.sculpted += (now - after) * (now - after);
        sums.replaced += (now - before) * (now - before);
        sums.levelled += now * now;
        sums.imprint += (after - before) * (after - before);
        sums.before += before * before;
        sums.after += after * after;
    });
}

void add_texel(size_t i, const Levels& levels, const Tile<Fate>& fates, double tolerance, Patch& patch) {
    const double before = levels.before.values[i], after = levels.after.values[i], now = levels.now.values[i];
    ++patch.texels;
    patch.largest_move = std::max(patch.largest_move, std::abs(now - after));
    patch.at_base += std::abs(now - before) <= tolerance ? 1 : 0;
    patch.at_baked += std::abs(now - after) <= tolerance ? 1 : 0;
    if (now > after + tolerance) patch.highest_raised = std::max(patch.highest_raised, now);
    if (now < after - tolerance) patch.lowest_lowered = std::min(patch.lowest_lowered, now);
    if (now < std::min(before, after) - tolerance || now > std::max(before, after) + tolerance)
        patch.strays_from_base = true;

    const auto is_mostly_at = [&](double target) { return std::abs(now - target) < std::abs(now - after); };
    each_neighbour(fates.window, i, [&](size_t next) {
        const Fate fate = fates.values[next];
        patch.baked_neighbours += fate == Fate::baked ? 1 : 0;
        patch.moves_at_baked += fate == Fate::baked ? std::abs(now - after) : 0;
        if (fate != Fate::put_back && fate != Fate::levelled) return;
        ++patch.wiped_neighbours;
        const double step = now - (fate == Fate::put_back ? before : levels.now.values[next]);
        patch.seamless_neighbours += 2 * std::abs(step) + tolerance < std::abs(after - before) ? 1 : 0;
        if (fate == Fate::put_back)
            ++(is_mostly_at(before) ? patch.soft_base_neighbours : patch.hard_base_neighbours);
        if (fate != Fate::levelled) return;
        const double level = levels.now.values[next];
        ++(is_mostly_at(level) ? patch.soft_level_neighbours : patch.hard_level_neighbours);
        patch.lowest_level = std::min(patch.lowest_level, level);
        patch.highest_level = std::max(patch.highest_level, level);
    });
}

Patch piece_of(const std::vector<size_t>& texels, const Levels& levels, const Tile<Fate>& fates,
               const Precision& precision) {
    const Window& window = fates.window;
    const auto place_of = [&](size_t i) {
        return std::array{window.col + static_cast<int>(i) % window.width,
                          window.row + static_cast<int>(i) / window.width};
    };
    Patch patch{.first = place_of(texels[texels.size() / 2])};
    std::map<std::array<int, 2>, Scales> parts;
    for (const size_t i : texels) {
        const auto [col, row] = place_of(i);
        add_texel(i, levels, fates, precision.tolerance, patch);
        add_stencils(i, levels, fates, parts[{col / part_side, row / part_side}]);
    }
    for (const auto& [place, scales] : parts) {
        add(patch.roughness, scales);
        if (independent(scales[0], 0) < part_side * part_side / 2.0) continue;
        const Roughness& finest = scales[0];
        const double rounding = rounding_in(finest, precision);
        patch.has_standing_part |=
            std::min(finest.replaced, finest.levelled) > 10 * (finest.sculpted + rounding);
        patch.has_wiped_part |=
            finest.sculpted > 30 * (std::min(finest.replaced, finest.levelled) + rounding / 8);
    }
    return patch;
}

}  // namespace

void Patch::add(const Patch& other) {
    if (other.texels > texels) first = other.first;
    pathground::add(roughness, other.roughness);
    for (const auto count :
         {&Patch::texels, &Patch::at_base, &Patch::at_baked, &Patch::baked_neighbours,
          &Patch::wiped_neighbours, &Patch::seamless_neighbours, &Patch::soft_level_neighbours,
          &Patch::hard_level_neighbours, &Patch::soft_base_neighbours, &Patch::hard_base_neighbours})
        this->*count += other.*count;
    largest_move = std::max(largest_move, other.largest_move);
    moves_at_baked += other.moves_at_baked;
    has_standing_part |= other.has_standing_part;
    has_wiped_part |= other.has_wiped_part;
    strays_from_base |= other.strays_from_base;
    lowest_level = std::min(lowest_level, other.lowest_level);
    highest_level = std::max(highest_level, other.highest_level);
    highest_raised = std::max(highest_raised, other.highest_raised);
    lowest_lowered = std::min(lowest_lowered, other.lowest_lowered);
}

Pieces find_pieces(const Window& square, const Levels& levels, const Tile<Fate>& fates,
                   const Precision& precision) {
    Pieces pieces{Tile<uint32_t>(fates.window)};
    Tile<Fate> unclaimed(fates.window);
    paste(fates, unclaimed, square);
    const auto claim = [&](size_t i) {
        return std::exchange(unclaimed.values[i], Fate::outside) == Fate::edited;
    };
    for (size_t seed = 0; seed < unclaimed.values.size(); ++seed) {
        if (!claim(seed)) continue;
        std::vector<size_t> texels{seed};
        flood(fates.window, texels, claim);
        pieces.list.push_back(piece_of(texels, levels, fates, precision));
        for (const size_t i : texels) pieces.numbers.values[i] = static_cast<uint32_t>(pieces.list.size());
    }
    return pieces;
}

Reading read_patch(const Patch& patch, const Precision& precision, bool must_decide) {
    if (patch.at_base == patch.texels) return Reading::wiped;
    if (patch.at_baked == patch.texels) return Reading::sculpted;
    if (fades_to_level(patch, precision)) return Reading::fades_to_level;
    if (patch.soft_base_neighbours > patch.hard_base_neighbours && !patch.strays_from_base)
        return Reading::fades_to_base;

    const auto unclear_or = [&](Reading likelier) { return must_decide ? likelier : Reading::unclear; };
    const Fit replaced = compare(patch.roughness, &Roughness::replaced, precision);
    const Fit levelled = compare(patch.roughness, &Roughness::levelled, precision);
    const bool is_amid_wiped = patch.wiped_neighbours > patch.baked_neighbours;
    if (replaced == Fit::better || levelled == Fit::better) {
        // Ground that is neither the old nor a plane may be another map altogether.
        const Roughness& sums = patch.roughness[0];
        const bool is_revised =
            replaced == Fit::better && (sums.replaced < sums.before || 30 * sums.replaced < sums.sculpted);
        const bool is_explained = is_revised || is_amid_wiped || is_planed(patch.roughness, precision);
        return is_explained && !patch.has_standing_part ? Reading::wiped : unclear_or(Reading::wiped);
    }

    const double loss = std::max(
        replaced == Fit::worse ? 0 : sure_loss(patch, &Roughness::replaced, &Roughness::imprint, precision),
        levelled == Fit::worse ? 0 : sure_loss(patch, &Roughness::levelled, &Roughness::after, precision));
    constexpr double little = 0.35, most = 0.75;

    // With no sign of the imprint either way, a patch goes with the ground round it.
    const bool is_on_a_site = patch.highest_level > -infinity;
    const Roughness& finest = patch.roughness[0];
    const bool fits_its_surroundings =
        (is_on_a_site ? levelled : replaced) != Fit::worse ||
        finest.sculpted > 2 * (is_on_a_site ? finest.levelled : finest.replaced);
    if (patch.wiped_neighbours > 0 && patch.baked_neighbours == 0 && fits_its_surroundings)
        return Reading::wiped;
    if (loss > most) return unclear_or(Reading::wiped);
    // Strokes that overlap leave a patch that runs smoothly from wiped ground to baked.
    constexpr size_t fewest_neighbours = 8;
    if (patch.seamless_neighbours >= fewest_neighbours &&
        4 * patch.seamless_neighbours > patch.wiped_neighbours)
        return unclear_or(Reading::fades_by_distance);
    return loss > little || patch.has_wiped_part ? unclear_or(Reading::sculpted) : Reading::sculpted;
}

}  // namespace pathground
