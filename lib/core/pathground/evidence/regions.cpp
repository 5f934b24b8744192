#include "pathground/evidence/regions.h"

#include <utility>

namespace pathground {

namespace {

using Texels = std::vector<size_t>;

/// A region that hides this many bends of the road is no accident: an edit would have had to mirror each.
constexpr size_t telling_bends = 8;

class FateFinder {
public:
    FateFinder(const Levels& levels, const Precision& precision)
        : window_(levels.now.window),
          before_(levels.before.values),
          after_(levels.after.values),
          now_(levels.now.values),
          precision_(precision),
          baked_within_(match_tolerance(after_)),
          back_within_(match_tolerance(before_)),
          matches_(window_),
          region_(window_) {
        const Window inner = window_.grown(-1);

        for (int row = inner.row; row < inner.end_row(); ++row)
            for (int col = inner.col; col < inner.end_col(); ++col) {
                const size_t i = window_.index(col, row);
                matches_.values[i] = match_of(i);
                if (matches_.values[i] != Fate::outside) imprint_.push_back(i);
            }
    }

    Tile<Fate> find() {
        Tile<Fate> fates(window_);
        for (const size_t i : imprint_) fates.values[i] = Fate::edited;
        mark_matching(Fate::baked, after_, baked_within_, fates);
        mark_matching(Fate::put_back, before_, back_within_, fates);
        mark_thin_strips(fates);
        mark_levelled(fates);
        return fates;
    }

private:
    Fate match(size_t i) const { return matches_.values[i]; }

    /// The closer a match must be, the rarer one by chance. So the tolerance is allowed only where the ground
    /// shows that it has been rounded again.
    double match_tolerance(const std::vector<double>& heights) const {
        size_t exact = 0, near = 0;
        for (size_t i = 0; i < now_.size() && precision_.tolerance > 0; ++i) {
            if (std::abs(after_[i] - before_[i]) <= 2 * precision_.tolerance) continue;
            exact += now_[i] == heights[i] ? 1 : 0;
            near += std::abs(now_[i] - heights[i]) <= precision_.tolerance ? 1 : 0;
        }
        return 5 * exact > 4 * near ? 0 : precision_.tolerance;
    }

    Fate match_of(size_t i) const {
        if (!known(now_[i] + before_[i] + after_[i])) return Fate::outside;
        const bool is_baked = std::abs(now_[i] - after_[i]) <= baked_within_;
        const bool is_back = std::abs(now_[i] - before_[i]) <= back_within_;
        const double from_either = std::max(std::abs(now_[i] - after_[i]), std::abs(now_[i] - before_[i]));
        if (from_either <= precision_.tolerance) return Fate::outside;
        if (is_baked) return Fate::baked;
        return is_back ? Fate::put_back : Fate::edited;
    }

    template <class Test>
    bool is_amid(size_t i, Test&& test) const {
        bool holds = true;
        each_neighbour(window_, i, [&](size_t neighbour) { holds = holds && test(neighbour); });
        return holds;
    }

    /// Numbers a new region, of all that connect to `seed` and are members.
    template <class IsMember>
    Texels grow_region(size_t seed, IsMember&& is_member) {
        Texels texels{seed};
        region_.values[seed] = ++regions_;
        flood(window_, texels, [&](size_t i) {
            if (region_.values[i] == regions_ || !is_member(i)) return false;
            region_.values[i] = regions_;
            return true;
        });
        return texels;
    }

    /// Whether `shape` bends within the newest region, by more than rounding can hide.
    template <class Shape>
    bool hides_bends(const Texels& texels, Shape&& shape) const {
        const auto is_inside = [&](size_t i) { return region_.values[i] == regions_; };
        size_t bends = 0;
        for (size_t next = 0; next < texels.size() && bends < telling_bends; ++next) {
            const size_t i = texels[next];
            each_stencil(window_, i, [&](size_t, size_t a, size_t b) {
                if (is_inside(a) && is_inside(b) &&
                    std::abs(shape(a) - 2 * shape(i) + shape(b)) > 16 * precision_.noise())
                    ++bends;
            });
        }
        return bends >= telling_bends;
    }

    /// Whether the edited ground round the newest region mostly slopes into it, with no step. `gap(i)` is how
    /// far a texel is from belonging.
    template <class Gap>
    bool has_gentle_border(const Texels& texels, Gap&& gap) const {
        int gentle_over_abrupt = 0;
        for (const size_t i : texels)
            each_neighbour(window_, i, [&](size_t next) {
                if (region_.values[next] != regions_ && match(next) == Fate::edited)
                    gentle_over_abrupt += std::abs(gap(next)) <= 3 * precision_.tolerance ? 1 : -1;
            });
        return gentle_over_abrupt > 0;
    }

    bool touches_edits(const Texels& texels) const {
        return std::any_of(texels.begin(), texels.end(), [&](size_t i) {
            return !is_amid(i, [&](size_t k) { return match(k) != Fate::edited; });
        });
    }

    /// By how many of a texel's neighbours one fate outnumbers another.
    int lead(size_t i, const Tile<Fate>& fates, Fate one, Fate other) const {
        int count = 0;
        each_neighbour(window_, i, [&](size_t k) {
            count += (fates.values[k] == one ? 1 : 0) - (fates.values[k] == other ? 1 : 0);
        });
        return count;
    }

    void mark_matching(Fate fate, const std::vector<double>& heights, double within, Tile<Fate>& fates) {
        // A smaller region may be where a line of chance meets the rim of the imprint.
        const size_t fewest_texels = within > 0 ? 12 : 3;

        // Lines one or two texels wide are left out, unless that is the whole width of the imprint.
        Tile<uint8_t> is_thick(window_);
        for (const size_t i : imprint_)
            if (match(i) == fate &&
                is_amid(i, [&](size_t k) { return match(k) == fate || match(k) == Fate::outside; })) {
                is_thick.values[i] = 1;
                each_neighbour(window_, i, [&](size_t k) { is_thick.values[k] = match(k) == fate ? 1 : 0; });
            }

        const uint32_t earlier = regions_;
        for (const size_t seed : imprint_) {
            if (is_thick.values[seed] == 0 || region_.values[seed] > earlier) continue;
            const Texels texels = grow_region(seed, [&](size_t i) { return is_thick.values[i] != 0; });
            if (texels.size() < fewest_texels && touches_edits(texels)) continue;
            if (hides_bends(texels, [&](size_t i) { return after_[i] - before_[i]; }) ||
                !has_gentle_border(texels, [&](size_t i) { return now_[i] - heights[i]; }))
                for (const size_t i : texels) fates.values[i] = fate;
        }

        // A region's corners and ragged edges are thin too, but have more of it beside them than of any edit.
        Texels fringe;
        for (const size_t i : imprint_)
            if (match(i) == fate && fates.values[i] == Fate::edited &&
                lead(i, fates, fate, Fate::edited) >= 0 &&
                !is_amid(i, [&](size_t k) { return fates.values[k] != fate; }))
                fringe.push_back(i);
        for (const size_t i : fringe) fates.values[i] = fate;
    }

    /// An edit that stops just short of the imprint's rim leaves a strip too thin to be a region. Its texels
    /// keep their very samples, where a line of chance does that only here and there, or amid gentle slopes.
    void mark_thin_strips(Tile<Fate>& fates) {
        const size_t fewest_texels = precision_.is_fine ? 2 : 4;
        const auto is_exact = [&](size_t i) { return match(i) == Fate::baked && now_[i] == after_[i]; };
        const uint32_t earlier = regions_;
        for (const size_t seed : imprint_) {
            if (fates.values[seed] != Fate::edited || !is_exact(seed) || region_.values[seed] > earlier)
                continue;
            const Texels texels = grow_region(seed, is_exact);
            const bool is_on_rim = !is_amid(seed, [&](size_t k) { return match(k) != Fate::outside; });
            if (texels.size() + (is_on_rim && precision_.is_fine ? 1 : 0) >= fewest_texels &&
                !has_gentle_border(texels, [&](size_t i) { return now_[i] - after_[i]; }))
                for (const size_t i : texels) fates.values[i] = Fate::baked;
        }
    }

    /// Whether a texel is part of a level site that lies mostly outside the imprint.
    bool adjoins_level_ground(size_t i) const {
        const auto is_level = [&](size_t k) { return now_[k] == now_[i]; };
        const Window inner = Window{0, 0, window_.width, window_.height}.grown(-2);
        return inner.contains(static_cast<int>(i) % window_.width, static_cast<int>(i) / window_.width) &&
               !is_amid(i,
                        [&](size_t k) { return known(after_[k]) || !is_level(k) || !is_amid(k, is_level); });
    }

    void mark_levelled(Tile<Fate>& fates) {
        const auto has_moved = [&](size_t i) {
            return match(i) == Fate::edited || match(i) == Fate::put_back;
        };
        const uint32_t earlier = regions_;
        Texels front;
        for (const size_t seed : imprint_) {
            const double level = now_[seed];
            const auto is_level = [&](size_t i) { return now_[i] == level && match(i) != Fate::baked; };
            if (!has_moved(seed) || region_.values[seed] > earlier) continue;
            const bool is_edge_of_site = match(seed) == Fate::edited && adjoins_level_ground(seed);
            if (!is_edge_of_site && !is_amid(seed, is_level)) continue;
            const Texels texels = grow_region(seed, [&](size_t i) { return is_level(i) && has_moved(i); });
            // Ground that was level already has only been raised or lowered.
            const auto [low, high] = std::minmax_element(
                texels.begin(), texels.end(), [&](size_t a, size_t b) { return after_[a] < after_[b]; });
            if (!is_edge_of_site && after_[*high] - after_[*low] <= 8 * precision_.noise()) continue;
            if (!hides_bends(texels, [&](size_t i) { return after_[i]; }) &&
                has_gentle_border(texels, [&](size_t i) { return now_[i] - level; }))
                continue;
            for (const size_t i : texels)
                if (fates.values[i] != Fate::put_back) fates.values[i] = Fate::levelled;
            front.insert(front.end(), texels.begin(), texels.end());
        }
        share_out_ties(std::move(front), fates);
    }

    /// Where the road stood at a site's very level, its texels are both baked and levelled. Each goes with
    /// whichever is nearer: the site, or baked ground at another height.
    void share_out_ties(Texels front, Tile<Fate>& fates) const {
        Tile<uint8_t> is_tied(window_);
        Texels tied = front;
        for (size_t next = 0; next < tied.size(); ++next)
            each_neighbour(window_, tied[next], [&](size_t i) {
                if (is_tied.values[i] != 0 || match(i) != Fate::baked || now_[i] != now_[tied[next]]) return;
                is_tied.values[i] = 1;
                tied.push_back(i);
            });
        if (tied.size() == front.size()) return;

        for (const size_t i : imprint_) {
            if (is_tied.values[i] != 0) fates.values[i] = Fate::edited;
            if (fates.values[i] == Fate::baked) front.push_back(i);
        }
        while (!front.empty()) {
            Texels ring;
            for (const size_t from : front)
                each_neighbour(window_, from, [&](size_t i) {
                    if (std::exchange(is_tied.values[i], 0) != 0) ring.push_back(i);
                });
            std::vector<Fate> taken;
            for (const size_t i : ring)
                taken.push_back(lead(i, fates, Fate::levelled, Fate::baked) > 0 ? Fate::levelled
                                                                                : Fate::baked);
            for (size_t k = 0; k < ring.size(); ++k) fates.values[ring[k]] = taken[k];
            front = std::move(ring);
        }
    }

    Window window_;
    const std::vector<double>&before_, &after_, &now_;
    Precision precision_;
    double baked_within_, back_within_;
    Tile<Fate> matches_;  // Each texel judged by its own heights alone.
    Texels imprint_;
    Tile<uint32_t> region_;
    uint32_t regions_ = 0;
};

}  // namespace

Tile<Fate> find_fates(const Levels& levels, const Precision& precision) {
    return FateFinder(levels, precision).find();
}

}  // namespace pathground
