#include "pathground/export/coverage.h"

#include <bit>

#include "pathground/conform/cover.h"

// Each texel is sampled at a few places, no two in one row or column of its square, so that an edge along
// either axis is resolved as finely as there are samples. Sample k of all the texels in a row lie on one
// line, and are kept as one set of bits: filling a span then costs the same whatever its length.
namespace pathground {
namespace {

class Stencil {
public:
    Stencil(const Window& window, int samples)
        : window_(window), samples_(samples), words_(static_cast<size_t>(window.width + 63) / 64) {}

    bool empty() const { return bits_.empty(); }

    /// `span(y)` gives the columns at which a shape that lies between two rows starts and ends.
    template <class Span>
    void fill(double top, double bottom, Span&& span) {
        const auto line_of = [&](double y) { return (y - window_.row + 0.5) * samples_ - 0.5; };
        const int last = std::min(window_.height * samples_ - 1, floor_int(line_of(bottom)));
        for (int line = std::max(0, ceil_int(line_of(top))); line <= last; ++line) {
            const auto [from, to] = span(window_.row - 0.5 + (line + 0.5) / samples_);
            // 7 shares no factor with the number of samples, so it visits every column once.
            const double shift = window_.col - 0.5 + ((line * 7 & (samples_ - 1)) + 0.5) / samples_;
            set(static_cast<size_t>(line), std::max(0, ceil_int(from - shift)),
                std::min(window_.width, ceil_int(to - shift)));
        }
    }

    /// Counts the samples that `taken` does not have yet, and adds them to it.
    Tile<uint8_t> take(Stencil& taken) const {
        if (empty()) return {};
        taken.bits_.resize(bits_.size());
        Tile<uint8_t> shares(window_);
        std::vector<int> steps(64 * words_ + 1);
        for (size_t i = 0, row = 0; i < bits_.size(); ++row) {
            std::fill(steps.begin(), steps.end(), 0);
            for (int line = 0; line < samples_; ++line)
                for (size_t word = 0; word < words_; ++word, ++i) {
                    const uint64_t fresh = bits_[i] & ~taken.bits_[i];
                    taken.bits_[i] |= fresh;
                    for (uint64_t edges = fresh ^ fresh << 1U; edges != 0; edges &= edges - 1) {
                        const auto bit = static_cast<unsigned>(std::countr_zero(edges));
                        steps[64 * word + bit] += (fresh >> bit & 1U) != 0 ? 1 : -1;
                    }
                    steps[64 * word + 64] -= static_cast<int>(fresh >> 63U);
                }
            const auto width = static_cast<size_t>(window_.width);
            for (size_t col = 0, count = 0; col < width; ++col) {
                count += static_cast<size_t>(steps[col]);
                shares.values[row * width + col] =
                    static_cast<uint8_t>(count * 255 >> std::countr_zero(static_cast<unsigned>(samples_)));
            }
        }
        return shares;
    }

private:
    void set(size_t line, int first, int end) {
        if (first >= end) return;
        bits_.resize(static_cast<size_t>(window_.height * samples_) * words_);
        for (int word = first / 64; word * 64 < end; ++word) {
            const auto low = static_cast<unsigned>(std::max(first - word * 64, 0)),
                       high = static_cast<unsigned>(std::min(end - word * 64, 64));
            bits_[line * words_ + static_cast<size_t>(word)] |= ~uint64_t{0} >> (64 - (high - low)) << low;
        }
    }

    Window window_;
    int samples_;
    size_t words_;
    std::vector<uint64_t> bits_;
};

void fill_triangle(const std::array<Vec3, 3>& corners, Stencil& stencil) {
    const auto [top, bottom] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
    stencil.fill(top, bottom, [&](double y) {
        const auto span = slice(corners, y);
        return span ? std::pair((*span)[0].x, (*span)[1].x) : std::pair(0.0, 0.0);
    });
}

/// Everything within the shoulder's width of a rim edge: two discs, and the band between them.
void fill_shoulder(const RimEdge& edge, const Grid& grid, Stencil& stencil) {
    const double radius = painted_shoulder(*edge.footprint, grid.cell);
    const bool runs_down = edge.from.y <= edge.to.y;
    const Vec2 a = plan(runs_down ? edge.from : edge.to), b = plan(runs_down ? edge.to : edge.from);
    const Vec2 side = left_of(unit(b - a)) * radius;
    const double run = b.y > a.y ? (b.x - a.x) / (b.y - a.y) : 0, per_col = 1 / grid.cell.x;
    stencil.fill((a.y - radius) / grid.cell.y, (b.y + radius) / grid.cell.y, [&](double row) {
        const double y = row * grid.cell.y;
        // Each side of the outline is the first disc, then a straight line, then the second disc.
        const auto bound = [&](double sign) {
            const double past = y + sign * side.y;
            if (past > a.y && past < b.y) return a.x - sign * side.x + (past - a.y) * run;
            const Vec2 centre = a.y == b.y ? ((a.x < b.x) == (sign < 0) ? a : b) : past <= a.y ? a : b;
            return centre.x +
                   sign * std::sqrt(std::max(0.0, radius * radius - (y - centre.y) * (y - centre.y)));
        };
        return std::pair(bound(-1) * per_col, bound(1) * per_col);
    });
}

}  // namespace

std::vector<Tile<uint8_t>> coverage(const Scene& scene, const Window& window,
                                    std::span<const std::string> materials, bool with_shoulders) {
    const Grid& grid = scene.grid();
    // On coarse cells a whole road may be a small part of one.
    const int samples = length(grid.cell) > 8 ? 128 : length(grid.cell) > 2 ? 64 : 16;
    std::vector<Stencil> stencils(materials.size() + 1, Stencil(window, samples));
    Stencil ditches(window, samples);
    const Box area = grid.box(window.grown(1));
    for (const Facet& facet : scene.facets_in(area)) {
        const auto material =
            std::find(materials.begin(), materials.end(), facet.footprint->material) - materials.begin();
        if (has_banks(facet.footprint->role))
            fill_triangle(facet.corners, facet.footprint->role == Role::ditch
                                             ? ditches
                                             : stencils[static_cast<size_t>(material)]);
    }
    for (const RimEdge& edge : with_shoulders ? scene.rim_near(area) : std::vector<RimEdge>{})
        if ((edge.footprint->role == Role::ground || edge.footprint->role == Role::ditch) &&
            box_of({plan(edge.from), plan(edge.to)})
                .grown(painted_shoulder(*edge.footprint, grid.cell))
                .overlaps(area))
            fill_shoulder(edge, grid, stencils.back());
    Stencil taken(window, samples);
    std::vector<Tile<uint8_t>> shares;
    for (const Stencil& stencil : stencils) {
        if (&stencil == &stencils.back()) ditches.take(taken);  // The shoulder starts beyond them.
        shares.push_back(stencil.take(taken));
    }
    return shares;
}

}  // namespace pathground
