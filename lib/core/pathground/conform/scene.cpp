#include "pathground/conform/scene.h"

#include "pathground/core/hash.h"
#include "pathground/core/parallel.h"

namespace pathground {
namespace {

std::vector<const Footprint*> addresses(std::span<const Footprint> footprints) {
    std::vector<const Footprint*> result;
    for (const Footprint& footprint : footprints) result.push_back(&footprint);
    return result;
}

BankSlopes slopes_at(const Footprint& footprint, uint32_t vertex) {
    return footprint.bank_slopes.empty() ? BankSlopes{} : footprint.bank_slopes[vertex];
}

/// Adds to a hash what shapes the banks of a run of a rim, besides its own places.
uint64_t hash_banks(const Footprint& footprint, std::span<const RimSide> rim, const Box& reached,
                    uint64_t hash) {
    for (const RimSide& side : rim)
        hash = hash_of(std::array{slopes_at(footprint, side[0]), slopes_at(footprint, side[1])},
                       hash_of(side.runs_on, hash));
    for (const Abutment& abutment : footprint.abutments)
        if (reached.grown(footprint.width).contains(abutment.at))
            hash = hash_of_abutment(abutment, hash_of(std::array{footprint.width}, hash));
    return hash;
}

/// Cuts an edge into even pieces, and keeps those that touch `area`.
void add_pieces(const RimEdge& edge, BankSlopes end_slopes, double piece_length, const Box& area,
                std::vector<RimEdge>& rim) {
    const auto inside = clip(plan(edge.from), plan(edge.to), area);
    const double span = distance(plan(edge.from), plan(edge.to));
    if (!inside || span < 1e-6) return;
    const int pieces = std::max(1, floor_int(span / piece_length + 0.5));
    const int last = std::min(pieces - 1, floor_int((*inside)[1] * pieces));
    for (int i = std::min(last, floor_int((*inside)[0] * pieces)); i <= last; ++i)
        rim.push_back({mix(edge.from, edge.to, 1.0 * i / pieces),
                       mix(edge.from, edge.to, (i + 1.0) / pieces),
                       edge.footprint,
                       {i > 0 || edge.runs_on[0], i + 1 < pieces || edge.runs_on[1]},
                       mix_slopes(edge.slopes, end_slopes, (i + 0.5) / pieces)});
}

}  // namespace

Scene::Scene(std::span<const Footprint> footprints, const Grid& grid, std::vector<Window> terrains)
    : Scene(addresses(footprints), grid, std::move(terrains)) {}

Scene::Scene(std::vector<const Footprint*> footprints, const Grid& grid, std::vector<Window> terrains)
    : grid_(grid),
      terrains_(std::move(terrains)),
      footprints_(std::move(footprints)),
      outlines_(footprints_.size()) {
    if (terrains_.empty()) terrains_.push_back(grid.window());
    for (const Footprint* footprint : footprints_) halo_ = std::max(halo_, halo_for(footprint->lod));
    const auto found = parallel_map(footprints_.size(), [&](size_t id) {
        if (footprints_[id]->role == Role::tunnel) return std::vector<std::pair<Run, Box>>{};
        outlines_[id] = trace_outline(*footprints_[id], grid_);
        return runs_of(static_cast<uint32_t>(id));
    });
    std::vector<Box> boxes;
    for (const auto& runs : found)
        for (const auto& [run, box] : runs) {
            runs_.push_back(run);
            boxes.push_back(box);
        }
    index_ = BoxIndex(std::move(boxes), std::max(128.0, 64 * length(grid.cell)));
}

std::vector<std::pair<Scene::Run, Box>> Scene::runs_of(uint32_t id) const {
    const Footprint& footprint = *footprints_[id];
    const Outline& outline = outlines_[id];
    const uint64_t style =
        hash_of(std::array{footprint.earthworks},
                hash_of(std::array{held_shoulder(footprint, grid_.cell), static_cast<double>(footprint.role),
                                   is_path(footprint) ? 1.0 : 0.0, footprint.is_walled ? 1.0 : 0.0}));
    std::vector<std::pair<Run, Box>> runs;
    std::vector<Vec3> points;
    const Lattice lattice(grid_);
    const auto group = [&](const auto& elements, bool is_rim, double margin) {
        for (uint32_t first = 0, end = 0; first < elements.size(); first = end) {
            const auto start = lattice.square(footprint.vertices[elements[first][0]]);
            points.clear();
            for (; end < elements.size() && lattice.square(footprint.vertices[elements[end][0]]) == start;
                 ++end)
                for (const uint32_t vertex : elements[end]) points.push_back(footprint.vertices[vertex]);
            Box box;
            for (const Vec3& p : points) box.add(plan(p));
            uint64_t seed =
                is_rim ? style : hash_of(std::span(outline.sides).subspan(first, end - first), style);
            if (is_rim)
                seed = hash_banks(footprint, std::span(outline.rim).subspan(first, end - first),
                                  box.grown(margin), seed);
            if (box.grown(margin).overlaps(grid_.box()))
                runs.push_back({{hash_of(points, seed), id, first, end - first, is_rim}, box.grown(margin)});
        }
    };
    group(footprint.triangles, false, 0);
    group(outline.rim, true, reach(footprint, grid_.cell));
    return runs;
}

std::vector<Scene::Run> Scene::runs_near(const Box& area, bool is_rim) const {
    std::vector<Run> found;
    for (const uint32_t id : index_.find(area))
        if (runs_[id].is_rim == is_rim) found.push_back(runs_[id]);
    std::stable_sort(found.begin(), found.end(), [](const Run& a, const Run& b) { return a.hash < b.hash; });
    return found;
}

std::vector<Facet> Scene::facets_in(const Box& area) const {
    const auto in_texels = [&](Vec3 p) { return at_height(grid_.texel(plan(p)), p.z); };
    std::vector<Facet> facets;
    for (const Run& run : runs_near(area, false)) {
        const Footprint& footprint = *footprints_[run.footprint];
        const std::vector<Vec3>& at = footprint.vertices;
        for (uint32_t i = run.first; i < run.first + run.count; ++i) {
            const auto [a, b, c] = footprint.triangles[i];
            if (box_of({plan(at[a]), plan(at[b]), plan(at[c])}).overlaps(area))
                facets.push_back({{in_texels(at[a]), in_texels(at[b]), in_texels(at[c])},
                                  &footprint,
                                  outlines_[run.footprint].sides[i]});
        }
    }
    return facets;
}

std::vector<RimEdge> Scene::rim_near(const Box& area) const {
    std::vector<RimEdge> rim;
    for (const Run& run : runs_near(area, true)) {
        const Footprint& footprint = *footprints_[run.footprint];
        const Box within_reach = area.grown(reach(footprint, grid_.cell));
        const double piece_length = rim_piece_length(footprint.earthworks, grid_);
        for (const auto& [ends, runs_on] :
             std::span(outlines_[run.footprint].rim).subspan(run.first, run.count))
            add_pieces({footprint.vertices[ends[0]], footprint.vertices[ends[1]], &footprint, runs_on,
                        slopes_at(footprint, ends[0])},
                       slopes_at(footprint, ends[1]), piece_length, within_reach, rim);
    }
    return rim;
}

uint64_t Scene::fingerprint(const Window& window) const {
    uint64_t sum = 0;
    index_.each(grid_.box(window.grown(halo_)), [&](uint32_t id) {
        // A run's own hash leaves the lod out, since that orders the blend's sums, which no lod may change.
        sum += runs_[id].hash * (1 + 2 * static_cast<uint64_t>(footprints_[runs_[id].footprint]->lod));
    });
    return sum;
}

std::vector<Window> Scene::needs(const Window& window) const {
    // Holding and blending look at a texel's own height. Only lowering, under a triangle, looks beside it.
    const Window padded = window.grown(halo_);
    if (halo_ > halo_for(0)) return {padded};
    std::vector<Window> needed{window};
    index_.each(grid_.box(padded), [&](uint32_t id) {
        const Window part = overlap(padded, grid_.around(index_[id]).grown(1));
        if (!runs_[id].is_rim && overlap(part, window) != part) needed.push_back(part);
    });
    return needed;
}

}  // namespace pathground
